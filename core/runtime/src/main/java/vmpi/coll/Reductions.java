package vmpi.coll;

import vmpi.group.PeerGroup;
import vmpi.memory.Region;

/**
 * The algorithms that combine data. Each reads {@code own} before it writes {@code result}, so the two may be one. An
 * operator that does not commute is applied in rank order.
 */
final class Reductions {
    /** From this size on, each rank reduces one piece, which balances both the traffic and the arithmetic. */
    static final long RING_BYTES = 64 << 10;

    /** Up to this size, a few ranks do an all-reduce through rank 0. */
    static final long STAR_BYTES = 256;

    private Reductions() {}

    /** Only the root looks at {@code result}. */
    static void reduce(Schedule s, PeerGroup team, Region own, Region result, int root) {
        if (team.size() > 2 && prefersRing(s, team, own)) {
            Region packed = team.rank() == root ? s.contiguousFor(result) : s.temporaryLike(own);
            Blocks pieces = reducePieces(s, team, own, packed);
            Rooted.gather(s, team, pieces.get(team.rank()), pieces, root);
            if (team.rank() == root) {
                s.copy(packed, result);
            }
            return;
        }
        int top = s.isCommutative() ? root : 0;
        Region total = reduceByTree(s, team, own, top);
        if (team.rank() == root && top == root) {
            s.copy(total, result);
        } else if (team.rank() == root) {
            s.receiveNow(result, team.peer(top));
        } else if (team.rank() == top) {
            s.sendNow(total, team.peer(root));
        }
    }

    /** Returns where the root holds the result. The order is that of the ranks, starting from the root. */
    static Region reduceByTree(Schedule s, PeerGroup team, Region own, int root) {
        int place = Rooted.place(team, root);
        int descendants = Rooted.descendants(team, place);
        Region total = own.isContiguous() || descendants == 1 ? own : s.copyOf(own);
        Region spare = null;
        for (int step = 1; step < descendants; step <<= 1) {
            Region arrived = spare == null ? s.temporaryLike(own) : spare;
            s.receiveNow(arrived, team.peerAfter(root, place + step));
            s.reduce(total, arrived);
            spare = step == 1 ? null : total;
            total = arrived;
        }
        if (place != 0) {
            s.sendNow(total, team.peerAfter(root, place - Rooted.span(team, place)));
        }
        return total;
    }

    static void allReduce(Schedule s, PeerGroup team, Region own, Region result) {
        Region packed = s.contiguousFor(result);
        if (prefersRing(s, team, own)) {
            Exchanges.allGatherByRing(s, team, reducePieces(s, team, own, packed));
            s.copy(packed, result);
        } else if (team.size() > 2 && team.size() <= Rooted.FLAT_RANKS && own.length() <= STAR_BYTES) {
            allReduceByStar(s, team, own, result);
        } else {
            s.copy(own, packed);
            s.copy(allReduceByDoubling(s, team, packed), result);
        }
    }

    /**
     * Rank 0 collects, reduces and sends back. That takes the fewest messages, and a rank that shares its core must be
     * scheduled only once.
     */
    private static void allReduceByStar(Schedule s, PeerGroup team, Region own, Region result) {
        if (team.rank() != 0) {
            s.sendNow(own, team.peer(0));
            s.receiveNow(result, team.peer(0));
            return;
        }
        Region total = collect(s, team, own.isContiguous() ? own : s.copyOf(own), 0, Rooted.span(team, 0));
        for (int rank = 1; rank < team.size(); rank++) {
            s.sendNow(total, team.peer(rank));
        }
        s.copy(total, result);
    }

    /** Receives and combines the data of {@code width} ranks from {@code first} on, pairwise as a tree does. */
    private static Region collect(Schedule s, PeerGroup team, Region own, int first, int width) {
        Region lower = own;
        if (first > 0) {
            lower = s.temporaryLike(own);
            s.receiveNow(lower, team.peer(first));
        }
        for (int step = 1; step < width && first + step < team.size(); step <<= 1) {
            Region upper = collect(s, team, own, first + step, step);
            s.reduce(lower, upper);
            lower = upper;
        }
        return lower;
    }

    /**
     * Recursive doubling among a power of two of the ranks; the first few even ranks hand their data to their
     * neighbours and sit out. Both partners compute the same expression, so all get the same bits. Returns the result.
     */
    private static Region allReduceByDoubling(Schedule s, PeerGroup team, Region data) {
        int rank = team.rank();
        int players = Integer.highestOneBit(team.size());
        int extra = team.size() - players;
        boolean paired = rank < 2 * extra;
        if (paired && rank % 2 == 0) {
            s.sendNow(data, team.peer(rank + 1));
            s.receiveNow(data, team.peer(rank + 1));
            return data;
        }
        Region total = data;
        Region other = s.temporaryLike(data);
        if (paired) {
            s.receiveNow(other, team.peer(rank - 1));
            s.reduce(other, total);
        }
        int seat = paired ? rank / 2 : rank - extra;
        for (int bit = 1; bit < players; bit <<= 1) {
            int partner = seat ^ bit;
            int peer = team.peer(partner < extra ? 2 * partner + 1 : partner + extra);
            s.exchange(total, peer, other, peer);
            Region lower = partner < seat ? other : total;
            total = partner < seat ? total : other;
            other = lower;
            s.reduce(lower, total);
        }
        if (paired) {
            s.sendNow(total, team.peer(rank - 1));
        }
        return total;
    }

    /** {@code pieces} cut a packed copy of this rank's data. */
    static void reduceScatter(Schedule s, PeerGroup team, Region packed, Blocks pieces, Region result) {
        if (s.isCommutative() && packed.length() >= RING_BYTES) {
            s.copy(reduceByRing(s, team, pieces, s.incoming.splitLike(s.temporaryLike(packed), pieces)), result);
            return;
        }
        Region total = reduceByTree(s, team, packed, 0);
        if (team.rank() == 0) {
            s.copy(total, packed);
        }
        Rooted.scatter(s, team, pieces, result, 0);
    }

    /** Recursive doubling. An exclusive scan leaves the result of rank 0 alone. */
    static void scan(Schedule s, PeerGroup team, Region own, Region result, boolean inclusive) {
        int rank = team.rank();
        Region upToHere = s.copyOf(own);
        Region before = inclusive ? upToHere : s.temporaryLike(own);
        Region arrived = s.temporaryLike(own);
        for (int distance = 1; distance < team.size(); distance <<= 1) {
            if (rank + distance < team.size()) {
                s.send(upToHere, team.peer(rank + distance));
            }
            if (rank >= distance) {
                s.receive(arrived, team.peer(rank - distance));
            }
            s.await();
            if (rank >= distance) {
                s.reduce(arrived, upToHere);
                if (!inclusive && distance == 1) {
                    s.copy(arrived, before);
                } else if (!inclusive) {
                    s.reduce(arrived, before);
                }
            }
        }
        if (inclusive || rank > 0) {
            s.copy(before, result);
        }
    }

    private static boolean prefersRing(Schedule s, PeerGroup team, Region own) {
        return own.length() >= RING_BYTES && s.isCommutative() && own.length() >= s.itemBytes() * team.size();
    }

    /** Returns the pieces of {@code packed}, of which this rank's is reduced. */
    private static Blocks reducePieces(Schedule s, PeerGroup team, Region own, Region packed) {
        Blocks pieces = s.pieces.split(packed, s.itemBytes(), team.size());
        Blocks mine = s.outgoing.splitLike(own.isContiguous() ? own : s.copyOf(own), pieces);
        Blocks totals = own.mayOverlap(packed) ? s.incoming.splitLike(s.temporaryLike(packed), pieces) : pieces;
        s.copy(reduceByRing(s, team, mine, totals), pieces.get(team.rank()));
        return pieces;
    }

    /** Passes each piece round the ring, in {@code totals}, so that it ends at its own rank. Returns this rank's. */
    private static Region reduceByRing(Schedule s, PeerGroup team, Blocks own, Blocks totals) {
        int rank = team.rank();
        Region total = own.after(rank, -1);
        for (int round = 1; round < team.size(); round++) {
            Region arrived = totals.after(rank, -round - 1);
            s.exchange(total, team.peerAfter(rank, 1), arrived, team.peerAfter(rank, -1));
            s.reduce(own.after(rank, -round - 1), arrived);
            total = arrived;
        }
        return total;
    }
}
