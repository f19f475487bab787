package vmpi.coll;

import vmpi.group.PeerGroup;
import vmpi.memory.Region;

/** The algorithms that move data from or to one root. In a binomial tree, a rank's place is its distance from the root. */
final class Rooted {
    /** From this size on, a broadcast is scattered and then gathered by all, so that no link carries it twice over. */
    static final long LONG_BROADCAST_BYTES = 512 << 10;

    /** Up to this many ranks, the root of a gather or scatter talks to each itself. */
    static final int FLAT_RANKS = 8;

    /** Larger blocks are not worth forwarding along a tree. */
    static final long TREE_BLOCK_BYTES = 2048;

    private Rooted() {}

    static void broadcast(Schedule s, PeerGroup team, Region data, int root) {
        if (data.length() < LONG_BROADCAST_BYTES || team.size() <= FLAT_RANKS) {
            broadcastByTree(s, team, data, root);
            return;
        }
        Region packed = s.contiguousFor(data);
        if (team.rank() == root) {
            s.copy(data, packed);
        }
        Blocks pieces = s.pieces.split(packed, 1, team.size());
        scatter(s, team, pieces, pieces.get(team.rank()), root);
        Exchanges.allGatherByRing(s, team, pieces);
        if (team.rank() != root) {
            s.copy(packed, data);
        }
    }

    static void broadcastByTree(Schedule s, PeerGroup team, Region data, int root) {
        int place = place(team, root);
        int span = span(team, place);
        if (place != 0) {
            s.receiveNow(data, team.peerAfter(root, place - span));
        }
        for (int step = span >> 1; step > 0; step >>= 1) {
            if (place + step < team.size()) {
                s.send(data, team.peerAfter(root, place + step));
            }
        }
        s.await();
    }

    static boolean prefersTree(PeerGroup team, long blockBytes) {
        return team.size() > FLAT_RANKS && blockBytes <= TREE_BLOCK_BYTES;
    }

    /** Only the root looks at {@code all}. */
    static void gather(Schedule s, PeerGroup team, Region own, Blocks all, int root) {
        if (team.rank() == root) {
            s.copy(own, all.get(root));
            receiveFromOthers(s, team, all);
        } else {
            s.sendNow(own, team.peer(root));
        }
    }

    /** Only the root looks at {@code all}. */
    static void scatter(Schedule s, PeerGroup team, Blocks all, Region own, int root) {
        if (team.rank() == root) {
            sendToOthers(s, team, all);
            s.copy(all.get(root), own);
        } else {
            s.receiveNow(own, team.peer(root));
        }
    }

    static void receiveFromOthers(Schedule s, PeerGroup team, Blocks all) {
        for (int rank = 0; rank < team.size(); rank++) {
            if (rank != team.rank()) {
                s.receive(all.get(rank), team.peer(rank));
            }
        }
        s.await();
    }

    static void sendToOthers(Schedule s, PeerGroup team, Blocks all) {
        for (int rank = 0; rank < team.size(); rank++) {
            if (rank != team.rank()) {
                s.send(all.get(rank), team.peer(rank));
            }
        }
        s.await();
    }

    /** As {@link #gather}, for blocks that all have {@code bytes}. */
    static void gatherByTree(Schedule s, PeerGroup team, Region own, Blocks all, long bytes, int root) {
        int place = place(team, root);
        Region subtree = s.temporary(bytes * descendants(team, place), own.element());
        s.copy(own, s.slice(subtree, 0, bytes));
        for (int step = 1; step < descendants(team, place); step <<= 1) {
            s.receive(
                    s.slice(subtree, bytes * step, bytes * descendants(team, place + step)),
                    team.peerAfter(root, place + step));
        }
        s.await();
        if (place != 0) {
            s.sendNow(subtree, team.peerAfter(root, place - span(team, place)));
            return;
        }
        for (int i = 0; i < team.size(); i++) {
            s.copy(s.slice(subtree, bytes * i, bytes), all.after(root, i));
        }
    }

    /** As {@link #scatter}, for blocks that all have {@code bytes}. */
    static void scatterByTree(Schedule s, PeerGroup team, Blocks all, Region own, long bytes, int root) {
        int place = place(team, root);
        Region subtree = s.temporary(bytes * descendants(team, place), own.element());
        if (place == 0) {
            for (int i = 0; i < team.size(); i++) {
                s.copy(all.after(root, i), s.slice(subtree, bytes * i, bytes));
            }
        } else {
            s.receiveNow(subtree, team.peerAfter(root, place - span(team, place)));
        }
        for (int step = span(team, place) >> 1; step > 0; step >>= 1) {
            if (place + step < team.size()) {
                s.send(
                        s.slice(subtree, bytes * step, bytes * descendants(team, place + step)),
                        team.peerAfter(root, place + step));
            }
        }
        s.await();
        s.copy(place == 0 ? all.get(root) : s.slice(subtree, 0, bytes), own);
    }

    static int place(PeerGroup team, int root) {
        return Math.floorMod(team.rank() - root, team.size());
    }

    /** The width of the subtree at {@code place} if it were full, which is also the distance to its parent. */
    static int span(PeerGroup team, int place) {
        return place == 0 ? Integer.highestOneBit(2 * team.size() - 1) : Integer.lowestOneBit(place);
    }

    /** The number of ranks in the subtree at {@code place}, itself included. */
    static int descendants(PeerGroup team, int place) {
        return Math.min(span(team, place), team.size() - place);
    }
}
