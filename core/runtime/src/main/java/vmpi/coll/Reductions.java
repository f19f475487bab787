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
    static void reduce(Schedule s, PeerGroup group, Region own, Region result, int root) {
        if (group.size() > 2 && prefersRing(s, group, own)) {
            Region packed = group.rank() == root ? s.contiguousFor(result) : s.temporaryLike(own);
            Blocks pieces = reducePieces(s, group, own, packed);
            Rooted.gather(s, group, pieces.get(group.rank()), pieces, root);
            if (group.rank() == root) {
                s.copy(packed, result);
            }
            return;
        }
        int top = s.isCommutative() ? root : 0;
        Region total = reduceByTree(s, group, own, top);
        if (group.rank() == root && top == root) {
            s.copy(total, result);
        } else if (group.rank() == root) {
            s.receiveNow(result, group.peer(top));
        } else if (group.rank() == top) {
            s.sendNow(total, group.peer(root));
        }
    }

    /** Returns where the root holds the result. The order is that of the ranks, starting from the root. */
    static Region reduceByTree(Schedule s, PeerGroup group, Region own, int root) {
        int place = Rooted.place(group, root);
        int descendants = Rooted.descendants(group, place);
        Region total = own.isContiguous() || descendants == 1 ? own : s.copyOf(own);
        Region spare = null;
        for (int step = 1; step < descendants; step <<= 1) {
            Region arrived = spare == null ? s.temporaryLike(own) : spare;
            s.receiveNow(arrived, group.peerAfter(root, place + step));
            s.reduce(total, arrived);
            spare = step == 1 ? null : total;
            total = arrived;
        }
        if (place != 0) {
            s.sendNow(total, group.peerAfter(root, place - Rooted.span(group, place)));
        }
        return total;
    }

    static void allReduce(Schedule s, PeerGroup group, Region own, Region result) {
        Region packed = s.contiguousFor(result);
        if (prefersRing(s, group, own)) {
            Exchanges.allGatherByRing(s, group, reducePieces(s, group, own, packed));
            s.copy(packed, result);
        } else if (group.size() > 2 && group.size() <= Rooted.FLAT_RANKS && own.length() <= STAR_BYTES) {
            allReduceByStar(s, group, own, result);
        } else {
            s.copy(own, packed);
            s.copy(allReduceByDoubling(s, group, packed), result);
        }
    }

    /**
     * Rank 0 collects, reduces and sends back. That takes the fewest messages, and a rank that shares its core must be
     * scheduled only once.
     */
    private static void allReduceByStar(Schedule s, PeerGroup group, Region own, Region result) {
        if (group.rank() != 0) {
            s.sendNow(own, group.peer(0));
            s.receiveNow(result, group.peer(0));
            return;
        }
        Region total = collect(s, group, own.isContiguous() ? own : s.copyOf(own), 0, Rooted.span(group, 0));
        for (int rank = 1; rank < group.size(); rank++) {
            s.sendNow(total, group.peer(rank));
        }
        s.copy(total, result);
    }

    /** Receives and combines the data of {@code width} ranks from {@code first} on, pairwise as a tree does. */
    private static Region collect(Schedule s, PeerGroup group, Region own, int first, int width) {
        Region lower = own;
        if (first > 0) {
            lower = s.temporaryLike(own);
            s.receiveNow(lower, group.peer(first));
        }
        for (int step = 1; step < width && first + step < group.size(); step <<= 1) {
            Region upper = collect(s, group, own, first + step, step);
            s.reduce(lower, upper);
            lower = upper;
        }
        return lower;
    }

    /**
     * Recursive doubling among a power of two of the ranks; the first few even ranks hand their data to their
     * neighbours and sit out. Both partners compute the same expression, so all get the same bits. Returns the result.
     */
    private static Region allReduceByDoubling(Schedule s, PeerGroup group, Region data) {
        int rank = group.rank();
        int players = Integer.highestOneBit(group.size());
        int extra = group.size() - players;
        boolean paired = rank < 2 * extra;
        if (paired && rank % 2 == 0) {
            s.sendNow(data, group.peer(rank + 1));
            s.receiveNow(data, group.peer(rank + 1));
            return data;
        }
        Region total = data;
        Region other = s.temporaryLike(data);
        if (paired) {
            s.receiveNow(other, group.peer(rank - 1));
            s.reduce(other, total);
        }
        int seat = paired ? rank / 2 : rank - extra;
        for (int bit = 1; bit < players; bit <<= 1) {
            int partner = seat ^ bit;
            int peer = group.peer(partner < extra ? 2 * partner + 1 : partner + extra);
            s.exchange(total, peer, other, peer);
            Region lower = partner < seat ? other : total;
            total = partner < seat ? total : other;
            other = lower;
            s.reduce(lower, total);
        }
        if (paired) {
            s.sendNow(total, group.peer(rank - 1));
        }
        return total;
    }

    /** {@code pieces} cut a packed copy of this rank's data. */
    static void reduceScatter(Schedule s, PeerGroup group, Region packed, Blocks pieces, Region result) {
        if (s.isCommutative() && packed.length() >= RING_BYTES) {
            s.copy(reduceByRing(s, group, pieces, s.incoming.splitLike(s.temporaryLike(packed), pieces)), result);
            return;
        }
        Region total = reduceByTree(s, group, packed, 0);
        if (group.rank() == 0) {
            s.copy(total, packed);
        }
        Rooted.scatter(s, group, pieces, result, 0);
    }

    /** Recursive doubling. An exclusive scan leaves the result of rank 0 alone. */
    static void scan(Schedule s, PeerGroup group, Region own, Region result, boolean inclusive) {
        int rank = group.rank();
        Region upToHere = s.copyOf(own);
        Region before = inclusive ? upToHere : s.temporaryLike(own);
        Region arrived = s.temporaryLike(own);
        for (int distance = 1; distance < group.size(); distance <<= 1) {
            if (rank + distance < group.size()) {
                s.send(upToHere, group.peer(rank + distance));
            }
            if (rank >= distance) {
                s.receive(arrived, group.peer(rank - distance));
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

    private static boolean prefersRing(Schedule s, PeerGroup group, Region own) {
        return own.length() >= RING_BYTES && s.isCommutative() && own.length() >= s.itemBytes() * group.size();
    }

    /** Returns the pieces of {@code packed}, of which this rank's is reduced. */
    private static Blocks reducePieces(Schedule s, PeerGroup group, Region own, Region packed) {
        Blocks pieces = s.pieces.split(packed, s.itemBytes(), group.size());
        Blocks mine = s.outgoing.splitLike(own.isContiguous() ? own : s.copyOf(own), pieces);
        Blocks totals = own.mayOverlap(packed) ? s.incoming.splitLike(s.temporaryLike(packed), pieces) : pieces;
        s.copy(reduceByRing(s, group, mine, totals), pieces.get(group.rank()));
        return pieces;
    }

    /** Passes each piece round the ring, in {@code totals}, so that it ends at its own rank. Returns this rank's. */
    private static Region reduceByRing(Schedule s, PeerGroup group, Blocks own, Blocks totals) {
        int rank = group.rank();
        Region total = own.after(rank, -1);
        for (int round = 1; round < group.size(); round++) {
            Region arrived = totals.after(rank, -round - 1);
            s.exchange(total, group.peerAfter(rank, 1), arrived, group.peerAfter(rank, -1));
            s.reduce(own.after(rank, -round - 1), arrived);
            total = arrived;
        }
        return total;
    }
}
