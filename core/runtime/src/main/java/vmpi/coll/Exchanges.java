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
    static void barrier(Schedule s, PeerGroup team) {
        for (int distance = 1; distance < team.size(); distance <<= 1) {
            s.exchange(
                    s.nothing(),
                    team.peerAfter(team.rank(), distance),
                    s.nothing(),
                    team.peerAfter(team.rank(), -distance));
        }
    }

    /** Each rank starts with its own block in place. */
    static void allGather(Schedule s, PeerGroup team, Blocks all) {
        if (team.size() <= 3 || all.totalBytes() >= RING_BYTES) {
            allGatherByRing(s, team, all);
        } else {
            allGatherByBruck(s, team, all);
        }
    }

    static void allGatherByRing(Schedule s, PeerGroup team, Blocks all) {
        int rank = team.rank();
        for (int round = 0; round < team.size() - 1; round++) {
            s.exchange(
                    all.after(rank, -round),
                    team.peerAfter(rank, 1),
                    all.after(rank, -round - 1),
                    team.peerAfter(rank, -1));
        }
    }

    /** Doubles the blocks that it holds in each round. They are packed in ring order, starting with its own. */
    private static void allGatherByBruck(Schedule s, PeerGroup team, Blocks all) {
        int rank = team.rank();
        Region packed = s.temporary(all.totalBytes(), all.get(rank).element());
        long held = all.get(rank).length();
        s.copy(all.get(rank), s.slice(packed, 0, held));
        for (int distance = 1; distance < team.size(); distance <<= 1) {
            long sent = 0;
            long received = 0;
            for (int i = 0; i < Math.min(distance, team.size() - distance); i++) {
                sent += all.after(rank, i).length();
                received += all.after(rank, distance + i).length();
            }
            s.exchange(
                    s.slice(packed, 0, sent),
                    team.peerAfter(rank, -distance),
                    s.slice(packed, held, received),
                    team.peerAfter(rank, distance));
            held += received;
        }
        long from = all.get(rank).length();
        for (int i = 1; i < team.size(); i++) {
            Region block = all.after(rank, i);
            s.copy(s.slice(packed, from, block.length()), block);
            from += block.length();
        }
    }

    /**
     * Long blocks go by pairwise exchange, short ones in one burst. Both send the same messages, so the ranks need not
     * choose alike.
     */
    static void allToAll(Schedule s, PeerGroup team, Blocks out, Blocks in) {
        int rank = team.rank();
        s.copy(out.get(rank), in.get(rank));
        if (out.totalBytes() <= BURST_BYTES * team.size()) {
            burst(s, team, out, in);
            return;
        }
        for (int distance = 1; distance < team.size(); distance++) {
            s.exchange(
                    out.after(rank, distance),
                    team.peerAfter(rank, distance),
                    in.after(rank, -distance),
                    team.peerAfter(rank, -distance));
        }
    }

    /** Exchanges with every other member of a group in one round. This process need not be a member. */
    static void burst(Schedule s, PeerGroup team, Blocks out, Blocks in) {
        for (int rank = 0; rank < team.size(); rank++) {
            if (rank != team.rank()) {
                s.send(out.get(rank), team.peer(rank));
            }
        }
        Rooted.receiveFromOthers(s, team, in);
    }
}
