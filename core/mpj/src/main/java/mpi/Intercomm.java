package mpi;

import vmpi.comm.Communicators;

/** A communicator between two groups. Ranks in its calls refer to the remote group. */
public class Intercomm extends Comm {
    Intercomm() {}

    /** The number of processes in the other group. */
    public int Remote_size() throws MPIException {
        return call(c -> c.partners().size());
    }

    /** The other group. */
    public Group Remote_group() throws MPIException {
        return call(c -> new Group(c.partners()));
    }

    /** Collective: one communicator of both groups. The group that says {@code high} comes second. */
    public Intracomm Merge(boolean high) throws MPIException {
        return call(c -> bound(new Intracomm(), Communicators.merge(c, high)));
    }

    @Override
    public Object clone() throws MPIException {
        return duplicateAs(new Intercomm());
    }
}
