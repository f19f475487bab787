package mpi;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;

/** An ordered set of processes. */
public class Group {
    /** The {@link #code} of a group with no member. */
    public static final int EMPTY = 3;

    /** {@link #EMPTY}, or else -1. */
    public int code;

    private final @Nullable PeerGroup peerGroup;

    Group(@Nullable PeerGroup peerGroup) {
        this.peerGroup = peerGroup;
        this.code = peerGroup != null && peerGroup.size() == 0 ? EMPTY : -1;
    }

    static PeerGroup peerGroup(@Nullable Group group) {
        if (group == null || group.peerGroup == null) {
            throw ErrorClass.GROUP.error("the group is null");
        }
        return group.peerGroup;
    }

    /** The number of members. */
    public int Size() throws MPIException {
        return Calls.local(() -> peerGroup(this).size());
    }

    /** This process's rank, or {@link MPI#UNDEFINED}. */
    public int Rank() throws MPIException {
        return Calls.local(() -> Numbers.out(peerGroup(this).rank()));
    }

    /** The ranks in the second group of some members of the first; {@link MPI#UNDEFINED} for those that it lacks. */
    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Calls.local(() -> {
            int[] ranks = Arrays.stream(Arguments.present(ranks1, "the ranks"))
                    .map(Numbers::rankIn)
                    .toArray();
            return Arrays.stream(peerGroup(group1).translate(ranks, peerGroup(group2)))
                    .map(Numbers::out)
                    .toArray();
        });
    }

    /** {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int Compare(Group group1, Group group2) throws MPIException {
        return Calls.local(() -> Numbers.likeness(peerGroup(group1).compare(peerGroup(group2))));
    }

    /** The members of the first group, and then the others of the second. */
    public static Group Union(Group group1, Group group2) throws MPIException {
        return derive(group1, first -> first.union(peerGroup(group2)));
    }

    /** The members of the first group that are in the second. */
    public static Group Intersection(Group group1, Group group2) throws MPIException {
        return derive(group1, first -> first.intersection(peerGroup(group2)));
    }

    /** The members of the first group that are not in the second. */
    public static Group Difference(Group group1, Group group2) throws MPIException {
        return derive(group1, first -> first.difference(peerGroup(group2)));
    }

    /** These members, in this order. */
    public Group Incl(int[] ranks) throws MPIException {
        return derive(this, all -> all.include(ranks));
    }

    /** All members but these. */
    public Group Excl(int[] ranks) throws MPIException {
        return derive(this, all -> all.exclude(ranks));
    }

    /** The members in these ranges, each a first rank, a last rank and a stride. */
    public Group Range_incl(int[][] ranges) throws MPIException {
        return derive(this, all -> all.include(all.expand(ranges)));
    }

    /** All members but those in these ranges. */
    public Group Range_excl(int[][] ranges) throws MPIException {
        return derive(this, all -> all.exclude(all.expand(ranges)));
    }

    /** Does nothing: the garbage collector frees a group. */
    public void free() {}

    /** Does nothing. It is public because programs call it. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() throws MPIException {}

    private static Group derive(Group from, UnaryOperator<PeerGroup> derivation) {
        return new Group(Calls.local(() -> derivation.apply(peerGroup(from))));
    }
}
