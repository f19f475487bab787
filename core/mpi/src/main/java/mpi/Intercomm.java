package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;

/** A communicator between two groups. Ranks in its calls refer to the remote group. */
public final class Intercomm extends Comm {
    private static @Nullable Intercomm parent;

    Intercomm(@Nullable Communicator communicator) {
        super(communicator);
    }

    @Override
    public Intercomm dup() throws MPIException {
        return (Intercomm) super.dup();
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return (Intercomm) super.dupWithInfo(info);
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return (Intercomm) super.iDup();
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    /** The number of processes in the other group. */
    public int getRemoteSize() throws MPIException {
        return live().partners().size();
    }

    /** The other group. */
    public Group getRemoteGroup() throws MPIException {
        return call(c -> new Group(c.partners()));
    }

    /** One communicator of both groups. The group that says {@code high} comes second. */
    public Intracomm merge(boolean high) throws MPIException {
        return call(c -> new Intracomm(Communicators.merge(c, high)));
    }

    /** The intercommunicator with the processes that have spawned this one; a null one if none have, or once it is freed. */
    public static Intercomm getParent() throws MPIException {
        return Calls.call(world -> {
            if (parent == null) {
                parent = new Intercomm(world.parent());
            }
            return parent;
        });
    }

    @Override
    Comm wrap(Communicator duplicate) {
        return new Intercomm(duplicate);
    }
}
