package vmpi.coll;

import vmpi.memory.Region;

/** How each collective moves its blocks on one kind of communicator. The arguments have been checked. */
interface Patterns {
    /** What a process does in a collective that has a root. */
    enum Role {
        /** The root, which also has a block of its own. */
        ROOT_AND_MEMBER,
        ROOT,
        MEMBER,
        BYSTANDER;

        boolean isRoot() {
            return this == ROOT_AND_MEMBER || this == ROOT;
        }

        boolean isMember() {
            return this == ROOT_AND_MEMBER || this == MEMBER;
        }
    }

    /** Passed as the common length of blocks whose lengths differ. */
    long UNEVEN = Long.MAX_VALUE;

    /** Checks {@code root}. */
    Role role(int root);

    /** The number of ranks that this one exchanges blocks with. */
    int partners();

    void barrier(Schedule s);

    void broadcast(Schedule s, Region data, int root);

    void gather(Schedule s, Region own, Blocks all, long blockBytes, int root);

    void scatter(Schedule s, Blocks all, Region own, long blockBytes, int root);

    void allGather(Schedule s, Region own, Blocks all);

    void allToAll(Schedule s, Blocks out, Blocks in);

    void reduce(Schedule s, Region own, Region result, int root);

    void allReduce(Schedule s, Region own, Region result);

    /** {@code pieces} cut {@code packed}, a copy of this rank's data, in one block for each rank of its own group. */
    void reduceScatter(Schedule s, Region packed, Blocks pieces, Region result);
}
