package mpi;

/** The record of {@link MPI#INT2}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class Int2 extends Struct {
    private final int value = addInt();
    private final int index = addInt();

    Int2() {
        standFor(MPI.INT2);
    }

    @Override
    protected Int2.Data newData() {
        return new Int2.Data();
    }

    /** Reads and writes one pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        /** An accessor that points at nothing; {@link Struct#getData} gives a useful one. */
        public Data() {}

        /** The value that is compared. */
        public int getValue() {
            return getInt(value);
        }

        /** The index that goes with the value. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(int v) {
            putInt(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
