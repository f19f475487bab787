package mpi;

/** The record of {@link MPI#DOUBLE_INT}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class DoubleInt extends Struct {
    private final int value = addDouble();
    private final int index = addInt();

    DoubleInt() {
        standFor(MPI.DOUBLE_INT);
    }

    @Override
    protected DoubleInt.Data newData() {
        return new DoubleInt.Data();
    }

    /** Reads and writes one pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        /** An accessor that points at nothing; {@link Struct#getData} gives a useful one. */
        public Data() {}

        /** The value that is compared. */
        public double getValue() {
            return getDouble(value);
        }

        /** The index that goes with the value. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(double v) {
            putDouble(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
