package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;

/** One number of {@link MPI#DOUBLE_COMPLEX} in a buffer: its real part, and then its imaginary part. */
public final class DoubleComplex {
    private final DoubleBuffer parts;

    private DoubleComplex(DoubleBuffer parts) {
        this.parts = parts;
    }

    /** The first number of a buffer. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** The number with this index. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(MPI.slice(buffer, Math.multiplyExact(2, index)));
    }

    /** The first number of an array. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** The number with this index. */
    public static DoubleComplex get(double[] array, int index) {
        return get(DoubleBuffer.wrap(array), index);
    }

    /** The first number of a buffer, in native order. */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** The number with this index, in native order. */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return get(buffer.duplicate().clear().order(ByteOrder.nativeOrder()).asDoubleBuffer(), index);
    }

    /** The real part. */
    public double getReal() {
        return parts.get(0);
    }

    /** The imaginary part. */
    public double getImag() {
        return parts.get(1);
    }

    /** Sets the real part. */
    public void putReal(double real) {
        parts.put(0, real);
    }

    /** Sets the imaginary part. */
    public void putImag(double imag) {
        parts.put(1, imag);
    }

    /** The buffer from this number on, as a view that can be sent or received into. */
    public DoubleBuffer getBuffer() {
        return parts.duplicate();
    }
}
