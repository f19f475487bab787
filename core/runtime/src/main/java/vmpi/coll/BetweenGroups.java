package vmpi.coll;

import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;
import vmpi.memory.Region;

/** The collectives of an intercommunicator. Where one message is enough, rank 0 of a group sends it for the group. */
record BetweenGroups(PeerGroup local, PeerGroup remote) implements Patterns {
    @Override
    public Role role(int root) {
        if (root == Constants.ROOT || root == Constants.PROC_NULL) {
            return root == Constants.ROOT ? Role.ROOT : Role.BYSTANDER;
        }
        Arguments.below(root, remote.size(), ErrorClass.ROOT, "the root in the remote group");
        return Role.MEMBER;
    }

    @Override
    public int partners() {
        return remote.size();
    }

    @Override
    public void barrier(Schedule s) {
        Exchanges.barrier(s, local);
        swapAndSpread(s, s.nothing(), s.nothing());
    }

    @Override
    public void broadcast(Schedule s, Region data, int root) {
        if (root == Constants.ROOT) {
            s.sendNow(data, remote.peer(0));
        } else if (root != Constants.PROC_NULL) {
            if (local.rank() == 0) {
                s.receiveNow(data, remote.peer(root));
            }
            Rooted.broadcast(s, local, data, 0);
        }
    }

    @Override
    public void gather(Schedule s, Region own, Blocks all, long blockBytes, int root) {
        if (root == Constants.ROOT) {
            Rooted.receiveFromOthers(s, remote, all);
        } else if (root != Constants.PROC_NULL) {
            s.sendNow(own, remote.peer(root));
        }
    }

    @Override
    public void scatter(Schedule s, Blocks all, Region own, long blockBytes, int root) {
        if (root == Constants.ROOT) {
            Rooted.sendToOthers(s, remote, all);
        } else if (root != Constants.PROC_NULL) {
            s.receiveNow(own, remote.peer(root));
        }
    }

    @Override
    public void allGather(Schedule s, Region own, Blocks all) {
        Exchanges.burst(s, remote, s.outgoing.repeated(s.copyOf(own), remote.size()), all);
    }

    @Override
    public void allToAll(Schedule s, Blocks out, Blocks in) {
        Exchanges.burst(s, remote, out, in);
    }

    @Override
    public void reduce(Schedule s, Region own, Region result, int root) {
        if (root == Constants.ROOT) {
            s.receiveNow(result, remote.peer(0));
        } else if (root != Constants.PROC_NULL) {
            Region total = Reductions.reduceByTree(s, local, own, 0);
            if (local.rank() == 0) {
                s.sendNow(total, remote.peer(root));
            }
        }
    }

    @Override
    public void allReduce(Schedule s, Region own, Region result) {
        swapAndSpread(s, Reductions.reduceByTree(s, local, s.copyOf(own), 0), result);
    }

    @Override
    public void reduceScatter(Schedule s, Region packed, Blocks pieces, Region result) {
        Region total = Reductions.reduceByTree(s, local, packed, 0);
        if (local.rank() == 0) {
            s.exchange(s.copyOf(total), remote.peer(0), packed, remote.peer(0));
        }
        Rooted.scatter(s, local, pieces, result, 0);
    }

    private void swapAndSpread(Schedule s, Region ours, Region theirs) {
        if (local.rank() == 0) {
            s.exchange(ours, remote.peer(0), theirs, remote.peer(0));
        }
        Rooted.broadcast(s, local, theirs, 0);
    }
}
