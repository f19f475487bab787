package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;

/** An ordered set of processes. */
public final class Group implements Freeable {
    private @Nullable PeerGroup peerGroup;

    Group(PeerGroup peerGroup) {
        this.peerGroup = peerGroup;
    }

    static PeerGroup peerGroup(@Nullable Group group) {
        if (group == null || group.peerGroup == null) {
            throw ErrorClass.GROUP.error("the group is null or has been freed");
        }
        return group.peerGroup;
    }

    /** The number of processes. */
    public int getSize() throws MPIException {
        return Calls.call(world -> peerGroup(this).size());
    }

    /** This process's rank, or {@link MPI#UNDEFINED}. */
    public int getRank() throws MPIException {
        return Calls.call(world -> peerGroup(this).rank());
    }

    /** The group of these ranks, in this order. */
    public Group incl(int[] ranks) throws MPIException {
        return Calls.call(world -> new Group(peerGroup(this).include(ranks)));
    }

    /** The group without these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return Calls.call(world -> new Group(peerGroup(this).exclude(ranks)));
    }

    /** As {@link #incl}, with triples of first rank, last rank and stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return Calls.call(
                world -> new Group(peerGroup(this).include(peerGroup(this).expand(ranges))));
    }

    /** As {@link #excl}, with triples of first rank, last rank and stride. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return Calls.call(
                world -> new Group(peerGroup(this).exclude(peerGroup(this).expand(ranges))));
    }

    /** The first group, followed by the rest of the second. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return Calls.call(world -> new Group(peerGroup(group1).union(peerGroup(group2))));
    }

    /** The members of the first group that are in the second. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return Calls.call(world -> new Group(peerGroup(group1).intersection(peerGroup(group2))));
    }

    /** The members of the first group that are not in the second. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return Calls.call(world -> new Group(peerGroup(group1).difference(peerGroup(group2))));
    }

    /** {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        return Calls.call(world -> peerGroup(group1).compare(peerGroup(group2)));
    }

    /** The ranks in the second group of members of the first; {@link MPI#UNDEFINED} for one that is not in it. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Calls.call(world -> peerGroup(group1).translate(ranks1, peerGroup(group2)));
    }

    @Override
    public void free() throws MPIException {
        Calls.run(world -> {
            PeerGroup freed = peerGroup(this);
            peerGroup = equals(MPI.GROUP_EMPTY) ? freed : null;
        });
    }

    /** Whether the group has been freed. */
    public boolean isNull() {
        return peerGroup == null;
    }
}
