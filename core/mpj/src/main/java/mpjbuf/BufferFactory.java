package mpjbuf;

/** Gives the room for buffers. */
public final class BufferFactory {
    private BufferFactory() {}

    /** Room for so many bytes. */
    public static RawBuffer create(int capacity) {
        return () -> capacity;
    }

    /** Does nothing: the garbage collector frees a buffer. */
    public static void destroy(RawBuffer buffer) {}
}
