package mpi;

/** The record of {@link MPI#LONG_INT}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class LongInt extends Struct {
    private final int value = addLong();
    private final int index = addInt();

    LongInt() {
        standFor(MPI.LONG_INT);
    }

    @Override
    protected LongInt.Data newData() {
        return new LongInt.Data();
    }

    /** Reads and writes one pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        /** An accessor that points at nothing; {@link Struct#getData} gives a useful one. */
        public Data() {}

        /** The value that is compared. */
        public long getValue() {
            return getLong(value);
        }

        /** The index that goes with the value. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(long v) {
            putLong(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
