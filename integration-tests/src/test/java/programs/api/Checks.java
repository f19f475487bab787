package programs.api;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Objects;
import mpi.MPI;
import mpi.MPIException;

/** What the chapters check with. A check that fails ends the job. */
final class Checks {
    interface Step {
        void run() throws MPIException;
    }

    private Checks() {}

    static void that(boolean holds) {
        same(true, holds);
    }

    static void same(Object expected, Object found) {
        if (!Objects.deepEquals(expected, found)) {
            throw new AssertionError("expected and found: " + Arrays.deepToString(new Object[] {expected, found}));
        }
    }

    static void holds(IntBuffer buffer, int... expected) {
        int[] found = new int[buffer.capacity()];
        buffer.get(0, found);
        same(expected, found);
    }

    /** The step must throw an error of this class, whose message contains {@code words}. */
    static void fails(int errorClass, String words, Step step) {
        try {
            step.run();
        } catch (MPIException e) {
            if (e.getErrorClass() != errorClass || !e.getMessage().contains(words)) {
                throw new AssertionError("expected class " + errorClass + " and \"" + words + "\"", e);
            }
            return;
        }
        throw new AssertionError("expected class " + errorClass + ", and nothing was thrown");
    }

    static int[] ints(int... values) {
        return values;
    }

    static IntBuffer buffer(int... values) {
        return MPI.newIntBuffer(values.length).put(0, values);
    }

    static IntBuffer zeros(int length) {
        return IntBuffer.allocate(length);
    }
}
