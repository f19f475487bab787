package mpi;

import vmpi.comm.World;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.request.Transfer;

/** A persistent request: a send or a receive that can be started again once it is complete. */
public final class Prequest extends Request {
    Prequest(Transfer transfer) {
        super(transfer);
    }

    /** Starts the request, which must not be active. */
    public void start() throws MPIException {
        Transfer live = live();
        World world = Calls.world();
        world.rank().gate().enter();
        try {
            live.start();
        } catch (MpiError e) {
            throw Calls.failure(live.handler(), e);
        } finally {
            Calls.exit(world);
        }
    }

    /** Starts the requests, in order. */
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : Calls.live(requests, ErrorClass.REQUEST, "the array of requests")) {
            Calls.live(request, ErrorClass.REQUEST, "a request").start();
        }
    }
}
