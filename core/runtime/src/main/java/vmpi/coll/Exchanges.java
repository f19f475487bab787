package vmpi.coll;

import vmpi.group.PeerGroup;
import vmpi.memory.Region;

/** The algorithms in which every rank hears from every other. */
final class Exchanges {
    /** From this total on, an all-gather goes round the ring, which copies nothing. */
    static final long RING_BYTES = 64 << 10;

    /** Up to this much for each partner, an all-to-all sends everything at once. */
    static final long BURST_BYTES = 4096;

    private Exchanges() {}

    /** The dissemination barrier. */
    static void barrier(Schedule s, PeerGroup group) {
        for (int distance = 1; distance < group.size(); distance <<= 1) {
            s.exchange(
                    s.nothing(),
                    group.peerAfter(group.rank(), distance),
                    s.nothing(),
                    group.peerAfter(group.rank(), -distance));
        }
    }

    /** Each rank starts with its own block in place. */
    static void allGather(Schedule s, PeerGroup group, Blocks all) {
        if (group.size() <= 3 || all.totalBytes() >= RING_BYTES) {
            allGatherByRing(s, group, all);
        } else {
            allGatherByBruck(s, group, all);
        }
    }

    static void allGatherByRing(Schedule s, PeerGroup group, Blocks all) {
        int rank = group.rank();
        for (int round = 0; round < group.size() - 1; round++) {
            s.exchange(
                    all.after(rank, -round),
                    group.peerAfter(rank, 1),
                    all.after(rank, -round - 1),
                    group.peerAfter(rank, -1));
        }
    }

    /** Doubles the blocks that it holds in each round. They are packed in ring order, starting with its own. */
    private static void allGatherByBruck(Schedule s, PeerGroup group, Blocks all) {
        int rank = group.rank();
        Region packed = s.temporary(all.totalBytes(), all.get(rank).element());
        long held = all.get(rank).length();
        s.copy(all.get(rank), s.slice(packed, 0, held));
        for (int distance = 1; distance < group.size(); distance <<= 1) {
            long sent = 0;
            long received = 0;
            for (int i = 0; i < Math.min(distance, group.size() - distance); i++) {
                sent += all.after(rank, i).length();
                received += all.after(rank, distance + i).length();
            }
            s.exchange(
                    s.slice(packed, 0, sent),
                    group.peerAfter(rank, -distance),
                    s.slice(packed, held, received),
                    group.peerAfter(rank, distance));
            held += received;
        }
        long from = all.get(rank).length();
        for (int i = 1; i < group.size(); i++) {
            Region block = all.after(rank, i);
            s.copy(s.slice(packed, from, block.length()), block);
            from += block.length();
        }
    }

    /**
     * Long blocks go by pairwise exchange, short ones in one burst. Both send the same messages, so the ranks need not
     * choose alike.
     */
    static void allToAll(Schedule s, PeerGroup group, Blocks out, Blocks in) {
        int rank = group.rank();
        Region own = out.get(rank);
        if (group.size() == 2 && s.sendIfShort(out.get(1 - rank), group.peer(1 - rank))) {
            // The copy takes no time while the peer's block is on its way.
            s.copy(own, in.get(rank));
            s.receiveNow(in.get(1 - rank), group.peer(1 - rank));
            return;
        }
        s.copy(own, in.get(rank));
        if (group.size() > 2 && out.totalBytes() <= BURST_BYTES * group.size()) {
            burst(s, group, out, in);
            return;
        }
        for (int distance = 1; distance < group.size(); distance++) {
            s.exchange(
                    out.after(rank, distance),
                    group.peerAfter(rank, distance),
                    in.after(rank, -distance),
                    group.peerAfter(rank, -distance));
        }
    }

    /** Exchanges with every other member of a group in one round. This process need not be a member. */
    static void burst(Schedule s, PeerGroup group, Blocks out, Blocks in) {
        for (int rank = 0; rank < group.size(); rank++) {
            if (rank != group.rank()) {
                s.send(out.get(rank), group.peer(rank));
            }
        }
        Rooted.receiveFromOthers(s, group, in);
    }
}
