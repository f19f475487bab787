package programs.api;

import static mpi.MPI.INT;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import mpi.Int2;
import mpi.MPI;
import mpi.MPIException;
import mpi.Struct;

/** A struct with every kind of field, which rank 2 fills and the others read. */
final class StructChapter implements Checks.Step {
    private final int rank;

    StructChapter(int rank) {
        this.rank = rank;
    }

    @Override
    public void run() throws MPIException {
        Everything struct = new Everything();
        same(ints(0, 1, 4, 96), ints(struct.oneByte, struct.bytes, struct.oneChar, struct.onePair));
        byte[] array = new byte[2 * struct.getExtent()];
        if (rank == 2) {
            struct.<Everything.Fields>getData(array).fill(1);
            struct.<Everything.Fields>getData(array, 1).fill(50);
        }
        MPI.COMM_WORLD.bcast(array, 2, struct.getType(), 2);
        ByteBuffer buffer = MPI.newByteBuffer(array.length).put(0, array);
        struct.<Everything.Fields>getData(buffer).check(1);
        struct.<Everything.Fields>getData(buffer, 1).check(50);
    }

    private static final class Everything extends Struct {
        final int oneByte = addByte();
        final int bytes = addByte(2);
        final int oneChar = setOffset(4).addChar();
        final int chars = addChar(2);
        final int oneShort = addShort();
        final int shorts = addShort(2);
        final int oneInt = addInt();
        final int ints = addInt(2);
        final int oneFloat = addFloat();
        final int floats = addFloat(2);
        final int oneLong = addLong();
        final int longs = addLong(2);
        final int oneDouble = addDouble();
        final int doubles = addDouble(2);
        final int onePair;
        final int pairs;
        final int oneItem;
        final int items;

        Everything() throws MPIException {
            onePair = setOffset(96).addStruct(MPI.int2);
            pairs = addStruct(MPI.int2, 2);
            oneItem = addData(INT);
            items = addData(INT, 2);
        }

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            void fill(int n) throws MPIException {
                putByte(oneByte, (byte) n);
                putByte(bytes, 1, (byte) (n + 1));
                putChar(oneChar, (char) (n + 2));
                putChar(chars, 1, (char) (n + 3));
                putShort(oneShort, (short) (n + 4));
                putShort(shorts, 1, (short) (n + 5));
                putInt(oneInt, n + 6);
                putInt(ints, 1, n + 7);
                putFloat(oneFloat, n + 8f);
                putFloat(floats, 1, n + 9f);
                putLong(oneLong, n + 10L);
                putLong(longs, 1, n + 11L);
                putDouble(oneDouble, n + 12d);
                putDouble(doubles, 1, n + 13d);
                this.<Int2, Int2.Data>getData(MPI.int2, onePair).putValue(n + 14);
                this.<Int2, Int2.Data>getData(MPI.int2, pairs, 1).putIndex(n + 15);
                getBuffer(INT, oneItem).putInt(0, n + 16);
                getBuffer(INT, items, 1).putInt(0, n + 17);
            }

            void check(int n) {
                double[] found = {
                    getByte(oneByte),
                    getByte(bytes, 1),
                    getChar(oneChar),
                    getChar(chars, 1),
                    getShort(oneShort),
                    getShort(shorts, 1),
                    getInt(oneInt),
                    getInt(ints, 1),
                    getFloat(oneFloat),
                    getFloat(floats, 1),
                    (double) getLong(oneLong),
                    (double) getLong(longs, 1),
                    getDouble(oneDouble),
                    getDouble(doubles, 1),
                    getInt(onePair),
                    getInt(pairs, 3),
                    getBuffer().getInt(oneItem),
                    getInt(items, 1)
                };
                same(IntStream.range(n, n + 18).asDoubleStream().toArray(), found);
            }
        }
    }
}
