package mpi;

/** The record of {@link MPI#FLOAT_INT}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class FloatInt extends Struct {
    private final int value = addFloat();
    private final int index = addInt();

    FloatInt() {
        standFor(MPI.FLOAT_INT);
    }

    @Override
    protected FloatInt.Data newData() {
        return new FloatInt.Data();
    }

    /** Reads and writes one pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        /** An accessor that points at nothing; {@link Struct#getData} gives a useful one. */
        public Data() {}

        /** The value that is compared. */
        public float getValue() {
            return getFloat(value);
        }

        /** The index that goes with the value. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(float v) {
            putFloat(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
