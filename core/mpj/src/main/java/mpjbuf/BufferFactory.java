package mpjbuf;

/** Gives the room for buffers. */
public final class BufferFactory {
    private record Room(int capacity) implements RawBuffer {
        @Override
        public int getCapacity() {
            return capacity;
        }
    }

    private BufferFactory() {}

    /** Room for so many bytes. */
    public static RawBuffer create(int capacity) {
        return new Room(capacity);
    }

    /** Does nothing: the garbage collector frees a buffer. */
    public static void destroy(RawBuffer buffer) {}
}
