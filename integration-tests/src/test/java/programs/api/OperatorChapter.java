package programs.api;

import static mpi.MPI.INT;
import static programs.api.Checks.buffer;
import static programs.api.Checks.fails;
import static programs.api.Checks.holds;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.ShortInt;
import mpi.Struct;
import mpi.UserFunction;

/** The predefined operators, pairs, complex numbers, and a program's own operators. */
final class OperatorChapter implements Checks.Step {
    private final Comm comm = MPI.COMM_WORLD;
    private final int rank;

    OperatorChapter(int rank) {
        this.rank = rank;
    }

    @Override
    public void run() throws MPIException {
        predefined();
        integerPairs();
        realPairs();
        floatComplex();
        doubleComplex();
        ownOperators();
    }

    private void predefined() throws MPIException {
        Op[] operators = {MPI.MAX, MPI.MIN, MPI.SUM, MPI.PROD, MPI.LAND, MPI.LOR, MPI.LXOR, MPI.BAND, MPI.BOR, MPI.BXOR
        };
        int[] results = new int[operators.length];
        for (int i = 0; i < operators.length; i++) {
            comm.allReduce(ints(ints(3, 5, 7, 9)[rank]), MPI.slice(results, i), 1, INT, operators[i]);
        }
        same(ints(9, 3, 24, 945, 1, 1, 0, 1, 15, 8), results);
        int[] right = {10, 20};
        Comm.reduceLocal(ints(1, 2), right, 2, INT, MPI.SUM);
        same(ints(11, 22), right);
        fails(MPI.ERR_OP, "BAND is not defined on FLOAT", () -> comm.allReduce(right, 1, MPI.FLOAT, MPI.BAND));
        fails(MPI.ERR_OP, "window", () -> comm.allReduce(right, 1, INT, MPI.REPLACE));
    }

    /** Ranks 1 and 3 tie for the highest value, and the lower index wins. */
    private void integerPairs() throws MPIException {
        byte[] bytes = new byte[16];
        Int2.Data ints = MPI.int2.getData(bytes);
        ints.putValue(rank % 2);
        ints.putIndex(rank);
        comm.allReduce(bytes, 1, MPI.INT2, MPI.MAXLOC);
        same(ints(1, 1), ints(ints.getValue(), ints.getIndex()));
        ShortInt.Data shorts = MPI.shortInt.getData(bytes);
        shorts.putValue((short) (rank % 2));
        shorts.putIndex(rank);
        comm.allReduce(bytes, 1, MPI.SHORT_INT, MPI.MAXLOC);
        same(ints(1, 1), ints(shorts.getValue(), shorts.getIndex()));
        LongInt.Data longs = MPI.longInt.getData(bytes);
        longs.putValue(rank % 2);
        longs.putIndex(rank);
        comm.allReduce(bytes, 1, MPI.LONG_INT, MPI.MAXLOC);
        same(ints(1, 1), ints((int) longs.getValue(), longs.getIndex()));
    }

    private void realPairs() throws MPIException {
        byte[] bytes = new byte[16];
        FloatInt.Data floats = MPI.floatInt.getData(bytes);
        floats.putValue(-rank);
        floats.putIndex(10 * rank);
        comm.allReduce(bytes, 1, MPI.FLOAT_INT, MPI.MINLOC);
        same(List.of(-3f, 30), List.of(floats.getValue(), floats.getIndex()));
        DoubleInt.Data doubles = MPI.doubleInt.getData(bytes);
        doubles.putValue(-rank);
        doubles.putIndex(10 * rank);
        comm.allReduce(bytes, 1, MPI.DOUBLE_INT, MPI.MINLOC);
        same(List.of(-3d, 30), List.of(doubles.getValue(), doubles.getIndex()));
        for (Struct.Data unbound : List.of(
                MPI.int2.new Data(),
                MPI.shortInt.new Data(),
                MPI.longInt.new Data(),
                MPI.floatInt.new Data(),
                MPI.doubleInt.new Data())) {
            same(0, unbound.getBuffer().capacity());
        }
    }

    private void floatComplex() throws MPIException {
        float[] array = new float[4];
        FloatComplex.get(array).putReal(2);
        FloatComplex.get(array, 1).putReal(1);
        FloatComplex.get(FloatBuffer.wrap(array), 1).putImag(1);
        ByteBuffer product = MPI.newByteBuffer(16);
        comm.allReduce(array, product, 2, MPI.FLOAT_COMPLEX, MPI.PROD);
        same(16f, FloatComplex.get(product).getReal());
        FloatComplex second = FloatComplex.get(FloatComplex.get(product, 1).getBuffer());
        that(second.getReal() == -4 && second.getImag() == 0);
    }

    private void doubleComplex() throws MPIException {
        double[] array = new double[4];
        DoubleComplex.get(array).putReal(rank);
        DoubleComplex.get(array, 1).putReal(0.5);
        DoubleComplex.get(DoubleBuffer.wrap(array), 1).putImag(-rank);
        ByteBuffer sum = MPI.newByteBuffer(32);
        comm.allReduce(array, sum, 2, MPI.DOUBLE_COMPLEX, MPI.SUM);
        same(6d, DoubleComplex.get(sum).getReal());
        DoubleComplex second = DoubleComplex.get(DoubleComplex.get(sum, 1).getBuffer());
        same(List.of(2d, -6d), List.of(second.getReal(), second.getImag()));
    }

    /** Both write the digits of one operand after those of the other, which does not commute. */
    private void ownOperators() throws MPIException {
        UserFunction onArrays = new UserFunction() {
            @Override
            public void call(Object in, Object inOut, int count, Datatype type) {
                ((int[]) inOut)[0] = joined(((int[]) in)[0], ((int[]) inOut)[0]);
            }
        };
        UserFunction onBuffers = new UserFunction() {
            @Override
            public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                inOut.putInt(0, joined(in.getInt(0), inOut.getInt(0)));
            }
        };
        for (UserFunction function : List.of(onArrays, onBuffers)) {
            Op operator = new Op(function, false);
            IntBuffer digits = buffer(rank + 1);
            comm.iAllReduce(digits, 1, INT, operator).waitFor();
            holds(digits, 1234);
            that(!operator.isCommutative());
            operator.free();
            that(operator.isNull());
            fails(MPI.ERR_OP, "freed", () -> comm.allReduce(digits, 1, INT, operator));
        }
    }

    private static int joined(int left, int right) {
        return Integer.parseInt(String.valueOf(left) + right);
    }
}
