package vmpi.window;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.datatype.Access;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.memory.Element;
import vmpi.memory.Region;

/**
 * The memory that one rank exposes. Java has no addresses, so each buffer gets the offsets that follow those of the
 * last one that is still attached.
 */
public final class Memory {
    private record Segment(@Nullable Object buffer, long start, Region bytes) {}

    private final List<Segment> segments = new ArrayList<>();
    private int changes;

    /** The size of the elements in which a program measures this buffer. */
    public static int elementBytes(@Nullable Buffer buffer) {
        return buffer == null || buffer.capacity() == 0
                ? 1
                : (int) (Region.of(buffer).length() / buffer.capacity());
    }

    /** Exposes the first {@code bytes} of a buffer. An empty one may be given any size, and exposes nothing. */
    void attach(@Nullable Object buffer, long bytes) {
        long capacity = buffer == null ? 0 : Region.of(buffer).length();
        if (bytes < 0 || (bytes > capacity && capacity > 0)) {
            throw ErrorClass.SIZE.error("a window of " + bytes + " bytes cannot be made of a buffer of " + capacity);
        }
        segments.add(new Segment(
                buffer, end(), Access.WRITE.view(new Region(), buffer, Math.min(bytes, capacity), TypeMap.BYTE)));
        changes++;
    }

    void detach(@Nullable Object buffer) {
        if (!segments.removeIf(segment -> segment.buffer == buffer)) {
            throw ErrorClass.BASE.error("the buffer is not attached to the window");
        }
        changes++;
    }

    /** Grows with each attach and detach. */
    int changes() {
        return changes;
    }

    long end() {
        Segment last = segments.isEmpty() ? null : segments.get(segments.size() - 1);
        return last == null ? 0 : last.start + last.bytes.length();
    }

    /** A view of one or more items, or null unless they all lie in one buffer. */
    @Nullable
    Region view(long offset, long count, TypeMap type) {
        for (Segment segment : segments) {
            long origin = offset - segment.start;
            if (origin + type.start(count) >= 0 && origin + type.end(count) <= segment.bytes.length()) {
                return Access.WRITE.view(new Region(), segment.bytes, origin, count, type);
            }
        }
        return null;
    }

    void save(DataOutput out) throws IOException {
        out.writeLong(end());
        for (Segment segment : segments) {
            byte[] copy = (byte[]) Packing.newArray(Element.BYTE, segment.bytes.length());
            segment.bytes.copyTo(0, Region.of(copy), 0, copy.length);
            out.write(copy);
        }
    }

    void restore(DataInput in) throws IOException {
        long saved = in.readLong();
        if (saved != end()) {
            throw new IOException(
                    "it holds a window of " + saved + " bytes, where the set-up has made one of " + end());
        }
        for (Segment segment : segments) {
            byte[] copy = (byte[]) Packing.newArray(Element.BYTE, segment.bytes.length());
            in.readFully(copy);
            Region.of(copy).copyTo(0, segment.bytes, 0, copy.length);
        }
    }
}
