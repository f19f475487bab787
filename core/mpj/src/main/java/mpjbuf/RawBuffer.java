package mpjbuf;

/** The room for a {@link Buffer}. A buffer grows as it needs to, so this is only a number. */
public interface RawBuffer {
    /** The number of bytes that were asked for. */
    int getCapacity();

    /** Does nothing: the garbage collector frees a buffer. */
    default void free() {}
}
