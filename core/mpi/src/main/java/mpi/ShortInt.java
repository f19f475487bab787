package mpi;

/** The record of {@link MPI#SHORT_INT}, for {@link MPI#MINLOC} and {@link MPI#MAXLOC}. */
public final class ShortInt extends Struct {
    private final int value = addShort();
    private final int index = setOffset(Integer.BYTES).addInt();

    ShortInt() {
        standFor(MPI.SHORT_INT);
    }

    @Override
    protected ShortInt.Data newData() {
        return new ShortInt.Data();
    }

    /** Reads and writes one pair. */
    @SuppressWarnings("SameNameButDifferent")
    public final class Data extends Struct.Data {
        /** An accessor that points at nothing; {@link Struct#getData} gives a useful one. */
        public Data() {}

        /** The value that is compared. */
        public short getValue() {
            return getShort(value);
        }

        /** The index that goes with the value. */
        public int getIndex() {
            return getInt(index);
        }

        /** Sets the value. */
        public void putValue(short v) {
            putShort(value, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(index, v);
        }
    }
}
