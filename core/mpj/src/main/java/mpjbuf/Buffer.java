package mpjbuf;

import java.util.function.Supplier;
import vmpi.error.MpiError;
import vmpi.mpj.Sections;
import vmpi.mpj.Slice;

/**
 * Sections of elements of different types, which travel as one message of type {@code MPI.PACKED}. {@code Comm.Pack}
 * and {@code Comm.Unpack} write and read a whole section; the methods here do so piece by piece.
 */
public class Buffer {
    /** The size of a section's header. */
    public static final int SECTION_OVERHEAD = Sections.HEADER_BYTES;

    /** A section starts at a multiple of this. */
    public static final int ALIGNMENT_UNIT = Sections.HEADER_BYTES;

    private static final int NO_SECTION = Integer.MIN_VALUE;

    private final Sections sections = new Sections();
    private final int capacity;
    private final int offset;
    private RawBuffer room;
    private int current = NO_SECTION;
    private int elementsRead;

    /** An empty buffer. It grows past the capacity if need be. */
    public Buffer(int capacity) {
        this(BufferFactory.create(capacity), 0, capacity);
    }

    /** An empty buffer. It grows past the capacity if need be. */
    public Buffer(RawBuffer room, int offset, int capacity) {
        this.room = room;
        this.offset = offset;
        this.capacity = capacity;
    }

    /** For vmpi's own use: the contents, which are read from their start afterwards. */
    public Sections contents() {
        current = NO_SECTION;
        return sections;
    }

    /** The capacity that the buffer was made with. */
    public int getCapacity() {
        return capacity;
    }

    /** The room that the buffer was made with, for {@link BufferFactory#destroy}. */
    public RawBuffer getStaticBuffer() {
        return room;
    }

    /** Sets what {@link #getStaticBuffer} returns. The contents stay. */
    public void setStaticBuffer(RawBuffer room) {
        this.room = room;
    }

    /** The offset that the buffer was made with. */
    public int offset() {
        return offset;
    }

    /** The position after the last section. */
    public int getSize() {
        return sections.size();
    }

    /** Ends writing. Reading starts before the first section. */
    public void commit() throws BufferException {
        current = NO_SECTION;
    }

    /** Empties the buffer. */
    public void clear() throws BufferException {
        free();
    }

    /** Lets go of the contents. */
    public void free() {
        contents().clear();
    }

    /** Begins a section, after those so far. */
    public void putSectionHeader(Type type) throws BufferException {
        current = sections.size();
        sections.put(current, new Sections.Section(type.element.kind(), 0, new byte[0]));
    }

    /** Moves on to the next section, and returns the type of its elements. */
    public Type getSectionHeader() throws BufferException {
        current = current == NO_SECTION ? 0 : attempt(() -> sections.after(current));
        elementsRead = 0;
        return Type.of(section().kind());
    }

    /** The number of elements in the section that is being read. */
    public int getSectionSize() throws BufferException {
        return section().elements();
    }

    /** Adds elements to the section that was begun last. */
    public void write(byte[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.BYTE.element), count);
    }

    /** Adds elements to the section that was begun last. */
    public void write(short[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.SHORT.element), count);
    }

    /** Adds elements to the section that was begun last. */
    public void write(int[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.INT.element), count);
    }

    /** Adds elements to the section that was begun last. */
    public void write(long[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.LONG.element), count);
    }

    /** Adds elements to the section that was begun last. */
    public void write(char[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.CHAR.element), count);
    }

    /** Adds elements to the section that was begun last. */
    public void write(float[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.FLOAT.element), count);
    }

    /** Adds elements to the section that was begun last. */
    public void write(double[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.DOUBLE.element), count);
    }

    /** Adds elements to the section that was begun last. */
    public void write(boolean[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.BOOLEAN.element), count);
    }

    /** Adds elements to the section that was begun last. */
    public void write(Object[] source, int offset, int count) throws BufferException {
        write(new Slice(source, offset, Type.OBJECT.element), count);
    }

    private void write(Slice items, int count) throws BufferException {
        attempt(() -> sections.put(current, sections.at(current).plus(Sections.Section.of(items, count))));
    }

    /** Takes the next elements of the section that is being read. */
    public void read(byte[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.BYTE.element), count);
    }

    /** Takes the next elements of the section that is being read. */
    public void read(short[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.SHORT.element), count);
    }

    /** Takes the next elements of the section that is being read. */
    public void read(int[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.INT.element), count);
    }

    /** Takes the next elements of the section that is being read. */
    public void read(long[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.LONG.element), count);
    }

    /** Takes the next elements of the section that is being read. */
    public void read(char[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.CHAR.element), count);
    }

    /** Takes the next elements of the section that is being read. */
    public void read(float[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.FLOAT.element), count);
    }

    /** Takes the next elements of the section that is being read. */
    public void read(double[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.DOUBLE.element), count);
    }

    /** Takes the next elements of the section that is being read. */
    public void read(boolean[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.BOOLEAN.element), count);
    }

    /** Takes the next elements of the section that is being read. */
    public void read(Object[] target, int offset, int count) throws BufferException {
        read(new Slice(target, offset, Type.OBJECT.element), count);
    }

    private void read(Slice items, int count) throws BufferException {
        elementsRead = attempt(() -> {
            sections.at(current).copyTo(elementsRead, items, count);
            return elementsRead + count;
        });
    }

    private Sections.Section section() throws BufferException {
        return attempt(() -> sections.at(current));
    }

    private static <T> T attempt(Supplier<T> work) throws BufferException {
        try {
            return work.get();
        } catch (MpiError e) {
            throw new BufferException(String.valueOf(e.getMessage()), e);
        }
    }
}
