package vmpi.coll;

import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.memory.Region;

/** The collectives of an intracommunicator. */
record WithinGroup(PeerGroup group) implements Patterns {
    @Override
    public Role role(int root) {
        return Arguments.below(root, group.size(), ErrorClass.ROOT, "the root") == group.rank()
                ? Role.ROOT_AND_MEMBER
                : Role.MEMBER;
    }

    @Override
    public int partners() {
        return group.size();
    }

    @Override
    public void barrier(Schedule s) {
        Exchanges.barrier(s, group);
    }

    @Override
    public void broadcast(Schedule s, Region data, int root) {
        Rooted.broadcast(s, group, data, root);
    }

    @Override
    public void gather(Schedule s, Region own, Blocks all, long blockBytes, int root) {
        if (Rooted.prefersTree(group, blockBytes)) {
            Rooted.gatherByTree(s, group, own, all, blockBytes, root);
        } else {
            Rooted.gather(s, group, own, all, root);
        }
    }

    @Override
    public void scatter(Schedule s, Blocks all, Region own, long blockBytes, int root) {
        if (Rooted.prefersTree(group, blockBytes)) {
            Rooted.scatterByTree(s, group, all, own, blockBytes, root);
        } else {
            Rooted.scatter(s, group, all, own, root);
        }
    }

    @Override
    public void allGather(Schedule s, Region own, Blocks all) {
        s.copy(own, all.get(group.rank()));
        Exchanges.allGather(s, group, all);
    }

    @Override
    public void allToAll(Schedule s, Blocks out, Blocks in) {
        Exchanges.allToAll(s, group, out, in);
    }

    @Override
    public void reduce(Schedule s, Region own, Region result, int root) {
        Reductions.reduce(s, group, own, result, root);
    }

    @Override
    public void allReduce(Schedule s, Region own, Region result) {
        Reductions.allReduce(s, group, own, result);
    }

    @Override
    public void reduceScatter(Schedule s, Region packed, Blocks pieces, Region result) {
        Reductions.reduceScatter(s, group, packed, pieces, result);
    }
}
