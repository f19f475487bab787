package vmpi.coll;

import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.memory.Region;

/** The collectives of an intracommunicator. */
record WithinGroup(PeerGroup team) implements Patterns {
    @Override
    public Role role(int root) {
        return Arguments.below(root, team.size(), ErrorClass.ROOT, "the root") == team.rank()
                ? Role.ROOT_AND_MEMBER
                : Role.MEMBER;
    }

    @Override
    public int partners() {
        return team.size();
    }

    @Override
    public void barrier(Schedule s) {
        Exchanges.barrier(s, team);
    }

    @Override
    public void broadcast(Schedule s, Region data, int root) {
        Rooted.broadcast(s, team, data, root);
    }

    @Override
    public void gather(Schedule s, Region own, Blocks all, long blockBytes, int root) {
        if (Rooted.prefersTree(team, blockBytes)) {
            Rooted.gatherByTree(s, team, own, all, blockBytes, root);
        } else {
            Rooted.gather(s, team, own, all, root);
        }
    }

    @Override
    public void scatter(Schedule s, Blocks all, Region own, long blockBytes, int root) {
        if (Rooted.prefersTree(team, blockBytes)) {
            Rooted.scatterByTree(s, team, all, own, blockBytes, root);
        } else {
            Rooted.scatter(s, team, all, own, root);
        }
    }

    @Override
    public void allGather(Schedule s, Region own, Blocks all) {
        s.copy(own, all.get(team.rank()));
        Exchanges.allGather(s, team, all);
    }

    @Override
    public void allToAll(Schedule s, Blocks out, Blocks in) {
        Exchanges.allToAll(s, team, out, in);
    }

    @Override
    public void reduce(Schedule s, Region own, Region result, int root) {
        Reductions.reduce(s, team, own, result, root);
    }

    @Override
    public void allReduce(Schedule s, Region own, Region result) {
        Reductions.allReduce(s, team, own, result);
    }

    @Override
    public void reduceScatter(Schedule s, Region packed, Blocks pieces, Region result) {
        Reductions.reduceScatter(s, team, packed, pieces, result);
    }
}
