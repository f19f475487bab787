package vmpi.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import vmpi.coll.Collectives;
import vmpi.coll.Schedule;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;
import vmpi.handle.Hints;
import vmpi.net.ThisHost;
import vmpi.request.Transfer;
import vmpi.topo.Topology;

/**
 * The collective calls that make communicators. One member proposes the new context, from numbers that only it can
 * propose, so calls that overlap cannot clash. A process that gets no communicator gets null.
 */
public final class Communicators {
    private static final int TYPE_SHARED = 0;

    /** A duplicate that may be used once {@code request} is complete. */
    public record Pending(Communicator communicator, Transfer request) {}

    /** The members that chose one colour, in their new order, and their context. */
    private record Part(PeerGroup members, long context) {}

    private Communicators() {}

    public static Communicator duplicate(Communicator parent) {
        return duplicate(parent, parent.hints());
    }

    public static Communicator duplicate(Communicator parent, Hints hints) {
        Collectives all = amongAll(parent);
        Communicator copy = copyOf(parent, hints);
        opening(copy, all).run();
        return copy;
    }

    public static Pending duplicateInBackground(Communicator parent) {
        Collectives all = amongAll(parent);
        Communicator copy = copyOf(parent, parent.hints());
        return new Pending(copy, opening(copy, all).start());
    }

    public static @Nullable Communicator split(Communicator parent, int colour, int key) {
        if (colour != Constants.UNDEFINED) {
            Arguments.notNegative(colour, ErrorClass.ARG, "the colour");
        }
        return split(parent, colour, key, null);
    }

    /** Splits by host. */
    public static @Nullable Communicator splitByType(Communicator parent, int type, int key) {
        if (type != TYPE_SHARED && type != Constants.UNDEFINED) {
            throw ErrorClass.ARG.error("the split type is " + type + "; it must be TYPE_SHARED or UNDEFINED");
        }
        long host = UUID.nameUUIDFromBytes(ThisHost.name().getBytes(UTF_8)).getLeastSignificantBits() >>> 1;
        return split(parent, type == TYPE_SHARED ? host : Constants.UNDEFINED, key, null);
    }

    /**
     * All members of {@code parent} call this. Within one group, they may name different subgroups that do not overlap.
     */
    public static @Nullable Communicator create(Communicator parent, PeerGroup peerGroup) {
        requireSubset(peerGroup, parent);
        boolean member = peerGroup.rank() != Constants.UNDEFINED;
        return split(
                parent,
                !member ? Constants.UNDEFINED : parent.isInter() ? 0 : peerGroup.peer(0),
                peerGroup.rank(),
                null);
    }

    /** Only the members of {@code peerGroup} call this. */
    public static @Nullable Communicator createAmong(Communicator parent, PeerGroup peerGroup, int tag) {
        requireSubset(peerGroup, parent.intra());
        Arguments.notNegative(tag, ErrorClass.TAG, "the tag");
        if (peerGroup.rank() == Constants.UNDEFINED) {
            return null;
        }
        Collectives members = new Collectives(parent.channel(), peerGroup);
        Communicator created = parent.child(peerGroup, null, null);
        opening(created, members).runWithTag(tag);
        return created;
    }

    /** Joins two groups, whose leaders talk through {@code bridge}. Only the leader needs one. */
    public static Communicator connect(
            Communicator local, int leader, @Nullable Communicator bridge, int remoteLeader, int tag) {
        long[] theirs = new long[2];
        int[] peers = {};
        if (local.intra().peerGroup().checked(leader, "the local leader") == local.rank()) {
            if (bridge == null) {
                throw ErrorClass.COMM.error("the leader's peer communicator is null or has been freed");
            }
            peers = meetRemoteLeader(local, bridge, remoteLeader, tag, theirs);
        }
        local.collectives().bcast(theirs, 2, TypeMap.LONG, leader).run();
        peers = Arrays.copyOf(peers, (int) theirs[0]);
        local.collectives().bcast(peers, peers.length, TypeMap.INT, leader).run();
        PeerGroup remote = local.peerGroup().of(peers);
        if (remote.intersection(local.peerGroup()).size() > 0) {
            throw ErrorClass.COMM.error("the two groups of an intercommunicator must not share a process");
        }
        return local.child(local.peerGroup(), remote, null).open(theirs[1]);
    }

    /** Makes one group of an intercommunicator's two. The one that says {@code high} comes second. */
    public static Communicator merge(Communicator parent, boolean high) {
        Part part = partition(parent, 0, high ? 1 : 0);
        return parent.child(part.members, null, null).open(part.context);
    }

    static @Nullable Communicator split(Communicator parent, long colour, int key, @Nullable Topology topology) {
        Part part = partition(parent, colour, key);
        if (colour == Constants.UNDEFINED) {
            return null;
        }
        if (!parent.isInter()) {
            return parent.child(part.members, null, topology).open(part.context);
        }
        PeerGroup remote = part.members.difference(parent.peerGroup());
        return remote.size() == 0
                ? null
                : parent.child(part.members.difference(remote), remote, null).open(part.context);
    }

    private static Part partition(Communicator parent, long colour, int key) {
        PeerGroup all = parent.everyMember();
        long[] own = {colour, key, parent.world().newContext()};
        long[] table = new long[3 * all.size()];
        amongAll(parent).allGather(own, 3, TypeMap.LONG, table, 3, TypeMap.LONG).run();

        // Each entry is a key above a rank, so that sorting breaks ties by rank.
        long[] order = new long[all.size()];
        int count = 0;
        for (int rank = 0; rank < all.size(); rank++) {
            if (table[3 * rank] == colour) {
                order[count++] = table[3 * rank + 1] << Integer.SIZE | rank;
            }
        }
        Arrays.sort(order, 0, count);
        int[] peers = new int[count];
        for (int i = 0; i < count; i++) {
            peers[i] = all.peer((int) order[i]);
        }
        return new Part(all.of(peers), table[3 * (int) order[0] + 2]);
    }

    /** Returns the remote group's peers, and stores their number and the new context in {@code theirs}. */
    private static int[] meetRemoteLeader(
            Communicator local, Communicator bridge, int remoteLeader, int tag, long[] theirs) {
        Arguments.notNegative(tag, ErrorClass.TAG, "the tag");
        int other = bridge.partners().peer(bridge.partners().checked(remoteLeader, "the remote leader"));
        PeerGroup me = local.world().self().peerGroup();
        if (me.contains(other)) {
            throw ErrorClass.RANK.error("the remote leader, rank " + remoteLeader + ", is the local leader itself");
        }
        Collectives leaders = new Collectives(bridge.channel(), me, me.of(new int[] {other}));
        long[] ours = {local.size(), local.world().newContext()};
        leaders.allToAll(ours, 2, TypeMap.LONG, theirs, 2, TypeMap.LONG).runWithTag(tag);
        theirs[1] = Math.max(ours[1], theirs[1]);
        int[] peers = new int[(int) theirs[0]];
        leaders.allToAll(local.peerGroup().peers(), local.size(), TypeMap.INT, peers, peers.length, TypeMap.INT)
                .runWithTag(tag);
        return peers;
    }

    private static Communicator copyOf(Communicator parent, Hints hints) {
        Communicator copy =
                parent.child(parent.peerGroup(), parent.isInter() ? parent.partners() : null, parent.topology());
        copy.labels().inherit(parent.labels());
        copy.hints().include(hints);
        return copy;
    }

    /** The schedule that opens {@code created} with the context that the first member proposes. */
    private static Schedule opening(Communicator created, Collectives members) {
        long[] context = {created.world().newContext()};
        return members.bcast(context, 1, TypeMap.LONG, 0).then(() -> created.open(context[0]));
    }

    private static Collectives amongAll(Communicator parent) {
        return parent.isInter() ? new Collectives(parent.channel(), parent.everyMember()) : parent.collectives();
    }

    private static void requireSubset(PeerGroup peerGroup, Communicator parent) {
        int strangers = peerGroup.difference(parent.peerGroup()).size();
        if (strangers > 0) {
            throw ErrorClass.GROUP.error(
                    strangers + " of the group's " + peerGroup.size() + " processes are not in the communicator");
        }
    }
}
