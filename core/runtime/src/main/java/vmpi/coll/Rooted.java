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

    static void broadcast(Schedule s, PeerGroup group, Region data, int root) {
        if (data.length() < LONG_BROADCAST_BYTES || group.size() <= FLAT_RANKS) {
            broadcastByTree(s, group, data, root);
            return;
        }
        Region packed = s.contiguousFor(data);
        if (group.rank() == root) {
            s.copy(data, packed);
        }
        Blocks pieces = s.pieces.split(packed, 1, group.size());
        scatter(s, group, pieces, pieces.get(group.rank()), root);
        Exchanges.allGatherByRing(s, group, pieces);
        if (group.rank() != root) {
            s.copy(packed, data);
        }
    }

    static void broadcastByTree(Schedule s, PeerGroup group, Region data, int root) {
        int place = place(group, root);
        int span = span(group, place);
        if (place != 0) {
            s.receiveNow(data, group.peerAfter(root, place - span));
        }
        for (int step = span >> 1; step > 1; step >>= 1) {
            if (place + step < group.size()) {
                s.send(data, group.peerAfter(root, place + step));
            }
        }
        if (span > 1 && place + 1 < group.size()) {
            s.sendNow(data, group.peerAfter(root, place + 1));
        }
    }

    static boolean prefersTree(PeerGroup group, long blockBytes) {
        return group.size() > FLAT_RANKS && blockBytes <= TREE_BLOCK_BYTES;
    }

    /** Only the root looks at {@code all}. */
    static void gather(Schedule s, PeerGroup group, Region own, Blocks all, int root) {
        if (group.rank() == root) {
            s.copy(own, all.get(root));
            receiveFromOthers(s, group, all);
        } else {
            s.sendNow(own, group.peer(root));
        }
    }

    /** Only the root looks at {@code all}. */
    static void scatter(Schedule s, PeerGroup group, Blocks all, Region own, int root) {
        if (group.rank() == root) {
            sendToOthers(s, group, all);
            s.copy(all.get(root), own);
        } else {
            s.receiveNow(own, group.peer(root));
        }
    }

    static void receiveFromOthers(Schedule s, PeerGroup group, Blocks all) {
        for (int rank = 0; rank < group.size(); rank++) {
            if (rank != group.rank()) {
                s.receive(all.get(rank), group.peer(rank));
            }
        }
        s.await();
    }

    static void sendToOthers(Schedule s, PeerGroup group, Blocks all) {
        for (int rank = 0; rank < group.size(); rank++) {
            if (rank != group.rank()) {
                s.send(all.get(rank), group.peer(rank));
            }
        }
        s.await();
    }

    /** As {@link #gather}, for blocks that all have {@code bytes}. */
    static void gatherByTree(Schedule s, PeerGroup group, Region own, Blocks all, long bytes, int root) {
        int place = place(group, root);
        Region subtree = s.temporary(bytes * descendants(group, place), own.element());
        s.copy(own, s.slice(subtree, 0, bytes));
        for (int step = 1; step < descendants(group, place); step <<= 1) {
            s.receive(
                    s.slice(subtree, bytes * step, bytes * descendants(group, place + step)),
                    group.peerAfter(root, place + step));
        }
        s.await();
        if (place != 0) {
            s.sendNow(subtree, group.peerAfter(root, place - span(group, place)));
            return;
        }
        for (int i = 0; i < group.size(); i++) {
            s.copy(s.slice(subtree, bytes * i, bytes), all.after(root, i));
        }
    }

    /** As {@link #scatter}, for blocks that all have {@code bytes}. */
    static void scatterByTree(Schedule s, PeerGroup group, Blocks all, Region own, long bytes, int root) {
        int place = place(group, root);
        Region subtree = s.temporary(bytes * descendants(group, place), own.element());
        if (place == 0) {
            for (int i = 0; i < group.size(); i++) {
                s.copy(all.after(root, i), s.slice(subtree, bytes * i, bytes));
            }
        } else {
            s.receiveNow(subtree, group.peerAfter(root, place - span(group, place)));
        }
        for (int step = span(group, place) >> 1; step > 0; step >>= 1) {
            if (place + step < group.size()) {
                s.send(
                        s.slice(subtree, bytes * step, bytes * descendants(group, place + step)),
                        group.peerAfter(root, place + step));
            }
        }
        s.await();
        s.copy(place == 0 ? all.get(root) : s.slice(subtree, 0, bytes), own);
    }

    static int place(PeerGroup group, int root) {
        return Math.floorMod(group.rank() - root, group.size());
    }

    /** The width of the subtree at {@code place} if it were full, which is also the distance to its parent. */
    static int span(PeerGroup group, int place) {
        return place == 0 ? Integer.highestOneBit(2 * group.size() - 1) : Integer.lowestOneBit(place);
    }

    /** The number of ranks in the subtree at {@code place}, itself included. */
    static int descendants(PeerGroup group, int place) {
        return Math.min(span(group, place), group.size() - place);
    }
}
