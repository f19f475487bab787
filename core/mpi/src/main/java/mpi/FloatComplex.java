package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;

/** One number of {@link MPI#FLOAT_COMPLEX} in a buffer: its real part, and then its imaginary part. */
public final class FloatComplex {
    private final FloatBuffer parts;

    private FloatComplex(FloatBuffer parts) {
        this.parts = parts;
    }

    /** The first number of a buffer. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** The number with this index. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(MPI.slice(buffer, Math.multiplyExact(2, index)));
    }

    /** The first number of an array. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** The number with this index. */
    public static FloatComplex get(float[] array, int index) {
        return get(FloatBuffer.wrap(array), index);
    }

    /** The first number of a buffer, in native order. */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** The number with this index, in native order. */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return get(buffer.duplicate().clear().order(ByteOrder.nativeOrder()).asFloatBuffer(), index);
    }

    /** The real part. */
    public float getReal() {
        return parts.get(0);
    }

    /** The imaginary part. */
    public float getImag() {
        return parts.get(1);
    }

    /** Sets the real part. */
    public void putReal(float real) {
        parts.put(0, real);
    }

    /** Sets the imaginary part. */
    public void putImag(float imag) {
        parts.put(1, imag);
    }

    /** The buffer from this number on, as a view that can be sent or received into. */
    public FloatBuffer getBuffer() {
        return parts.duplicate();
    }
}
