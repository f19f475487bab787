package vmpi.group;

import java.util.Arrays;
import org.agrona.collections.IntArrayList;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;

/** An ordered set of peers, as one process sees it: MPI's group. Immutable. */
public final class PeerGroup {
    public static final PeerGroup EMPTY = new PeerGroup(new int[0], Constants.UNDEFINED);

    private final int[] peers;
    private final int[] ranks;
    private final int self;
    private final int rank;

    /** Takes over {@code peers}. {@code self} is this process's peer, which need not be among them. */
    public PeerGroup(int[] peers, int self) {
        int highest = -1;
        for (int peer : peers) {
            highest = Math.max(highest, peer);
        }
        this.peers = peers;
        this.self = self;
        this.ranks = new int[highest + 1];
        Arrays.fill(ranks, Constants.UNDEFINED);
        for (int i = 0; i < peers.length; i++) {
            ranks[peers[i]] = i;
        }
        this.rank = rankOf(self);
    }

    public int size() {
        return peers.length;
    }

    /** This process's rank, or {@code UNDEFINED}. */
    public int rank() {
        return rank;
    }

    public int peer(int member) {
        return peers[member];
    }

    /** The peer of the member that is {@code distance} ranks after {@code member}, around the ring. */
    public int peerAfter(int member, int distance) {
        return peers[Math.floorMod(member + distance, peers.length)];
    }

    /** The peer's rank, or {@code UNDEFINED}. */
    public int rankOf(int peer) {
        return peer >= 0 && peer < ranks.length ? ranks[peer] : Constants.UNDEFINED;
    }

    public boolean contains(int peer) {
        return rankOf(peer) != Constants.UNDEFINED;
    }

    public int[] peers() {
        return peers.clone();
    }

    /** Returns {@code member} if it is a rank here. */
    public int checked(int member, String what) {
        return Arguments.below(member, peers.length, ErrorClass.RANK, what);
    }

    /** A group of other peers, seen from the same process. */
    public PeerGroup of(int[] others) {
        return new PeerGroup(others, self);
    }

    public PeerGroup include(int[] members) {
        boolean[] seen = new boolean[size()];
        int[] chosen = new int[Arguments.present(members, "the ranks").length];
        for (int i = 0; i < chosen.length; i++) {
            if (seen[checked(members[i], "a rank")]) {
                throw ErrorClass.RANK.error("rank " + members[i] + " is listed twice");
            }
            seen[members[i]] = true;
            chosen[i] = peers[members[i]];
        }
        return of(chosen);
    }

    public PeerGroup exclude(int[] members) {
        return difference(include(members));
    }

    /** The ranks that triples of first, last and stride stand for. */
    public int[] expand(int[][] ranges) {
        IntArrayList members = new IntArrayList();
        for (int[] range : Arguments.present(ranges, "the ranges")) {
            int first = checked(Arguments.atLeast(range, 3, "the numbers of a range")[0], "the first rank of a range");
            long distance = (long) range[1] - first;
            if (range[2] == 0 || distance * range[2] < 0) {
                throw ErrorClass.ARG.error("the range " + Arrays.toString(range) + " never reaches its last rank");
            }
            for (int i = 0; i <= distance / range[2]; i++) {
                members.addInt(checked(first + i * range[2], "a rank in a range"));
            }
        }
        return members.toIntArray();
    }

    public PeerGroup union(PeerGroup other) {
        int[] added = other.difference(this).peers;
        int[] all = Arrays.copyOf(peers, size() + added.length);
        System.arraycopy(added, 0, all, size(), added.length);
        return (size() == 0 ? other : this).of(all);
    }

    public PeerGroup intersection(PeerGroup other) {
        return of(Arrays.stream(peers).filter(other::contains).toArray());
    }

    public PeerGroup difference(PeerGroup other) {
        return of(Arrays.stream(peers).filter(peer -> !other.contains(peer)).toArray());
    }

    /** The ranks in {@code other} of these members. */
    public int[] translate(int[] members, PeerGroup other) {
        return Arrays.stream(Arguments.present(members, "the ranks"))
                .map(member -> member == Constants.PROC_NULL ? member : other.rankOf(peers[checked(member, "a rank")]))
                .toArray();
    }

    /** {@code IDENT}, {@code SIMILAR} or {@code UNEQUAL}. */
    public int compare(PeerGroup other) {
        if (Arrays.equals(peers, other.peers)) {
            return Constants.IDENT;
        }
        return size() == other.size() && difference(other).size() == 0 ? Constants.SIMILAR : Constants.UNEQUAL;
    }
}
