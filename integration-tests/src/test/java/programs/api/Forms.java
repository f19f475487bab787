package programs.api;

import static programs.api.Checks.buffer;
import static programs.api.Checks.holds;

import java.nio.IntBuffer;
import mpi.MPIException;
import mpi.Request;

/** Holds the blocking and the non-blocking form of a collective against one result. */
final class Forms {
    interface Blocking {
        void run(IntBuffer result) throws MPIException;
    }

    interface NonBlocking {
        Request start(IntBuffer result) throws MPIException;
    }

    private Forms() {}

    /** The non-blocking form is under way while the blocking one runs. */
    static void both(int[] before, int[] after, Blocking blocking, NonBlocking nonBlocking) throws MPIException {
        IntBuffer first = buffer(before);
        IntBuffer second = IntBuffer.wrap(before.clone());
        Request request = nonBlocking.start(second);
        blocking.run(first);
        request.waitFor();
        holds(first, after);
        holds(second, after);
    }

    static void both(int[] after, Blocking blocking, NonBlocking nonBlocking) throws MPIException {
        both(new int[after.length], after, blocking, nonBlocking);
    }
}
