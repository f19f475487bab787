package programs.api;

import static mpi.MPI.INT;
import static programs.api.Checks.fails;
import static programs.api.Checks.holds;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;
import static programs.api.Checks.zeros;

import java.nio.IntBuffer;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;

/** Derived datatypes, their measures and labels, and packing. */
final class DatatypeChapter implements Checks.Step {
    private final Comm comm = MPI.COMM_WORLD;
    private final int rank;

    DatatypeChapter(int rank) {
        this.rank = rank;
    }

    @Override
    public void run() throws MPIException {
        picks(Datatype.createContiguous(2, INT), 0, 1, 2, 3);
        picks(Datatype.createVector(2, 1, 3, INT), 0, 3, 4, 7);
        picks(Datatype.createHVector(2, 1, 8, INT), 0, 2, 3, 5);
        picks(Datatype.createIndexed(ints(1, 2), ints(4, 1), INT), 4, 1, 2, 8, 5, 6);
        picks(Datatype.createHIndexed(ints(1, 1), ints(8, 0), INT), 2, 0, 5, 3);
        picks(Datatype.createStruct(ints(1, 4), ints(0, 8), new Datatype[] {INT, MPI.BYTE}), 0, 2, 3, 5);
        picks(Datatype.createResized(INT, 0, 20), 0, 5);
        measures();
        labels();
        packing();
    }

    /** Two items of the type, sent from the numbers 0 to 11, must arrive as these. */
    private void picks(Datatype type, int... expected) throws MPIException {
        int[] numbers = IntStream.range(0, 12).toArray();
        IntBuffer into = zeros(expected.length);
        fails(MPI.ERR_TYPE, "commit", () -> comm.send(numbers, 1, type, rank, 0));
        type.commit();
        comm.sendRecv(numbers, 2, type, rank ^ 1, 0, into, expected.length, INT, rank ^ 1, 0);
        holds(into, expected);
        type.free();
        that(type.isNull());
        fails(MPI.ERR_TYPE, "freed", () -> comm.send(numbers, 1, type, rank, 0));
    }

    private static void measures() throws MPIException {
        Datatype vector = Datatype.createVector(3, 2, 4, MPI.DOUBLE);
        same(ints(6, 10), ints(vector.getSize(), vector.getExtent()));
        Datatype resized = Datatype.createResized(vector, -8, 160).clone();
        same(
                ints(-1, 20, 0, 10),
                ints(resized.getLb(), resized.getExtent(), resized.getTrueLb(), resized.getTrueExtent()));
        same(ints(6, 8), ints(MPI.SHORT_INT.getSize(), MPI.SHORT_INT.getExtent()));
        same(ints(12, 16), ints(MPI.LONG_INT.getSize(), MPI.LONG_INT.getExtent()));
        fails(MPI.ERR_COUNT, "-2", () -> Datatype.createContiguous(-2, INT));
        fails(MPI.ERR_TYPE, "predefined", INT::free);
    }

    private static void labels() throws MPIException {
        same("MPI_INT", INT.getName());
        Datatype type = INT.dup();
        type.setName("mine");
        same("mine", type.getName());
        int key = Datatype.createKeyval();
        type.setAttr(key, "value");
        same("value", type.dup().getAttr(key));
        type.deleteAttr(key);
        same(null, type.getAttr(key));
        Datatype.freeKeyval(key);
        fails(MPI.ERR_KEYVAL, "key " + key, () -> type.getAttr(key));
    }

    private void packing() throws MPIException {
        byte[] packed = new byte[comm.packSize(1, MPI.SHORT) + comm.packSize(2, MPI.LONG)];
        int middle = comm.pack(new short[] {(short) rank}, 1, MPI.SHORT, packed, 0);
        same(18, comm.pack(new long[] {-1, 1L << 50}, 2, MPI.LONG, packed, middle));
        comm.bcast(packed, packed.length, MPI.PACKED, 3);
        short[] first = new short[1];
        long[] rest = new long[2];
        comm.unpack(packed, comm.unpack(packed, 0, first, 1, MPI.SHORT), rest, 2, MPI.LONG);
        same(new Object[] {new short[] {3}, new long[] {-1, 1L << 50}}, new Object[] {first, rest});
        fails(MPI.ERR_TRUNCATE, "16 bytes", () -> comm.pack(rest, 2, MPI.LONG, packed, 10));
    }
}
