package vmpi.mpj;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import vmpi.error.ErrorClass;

/**
 * The contents of a packed buffer: sections, each of elements of one kind. A <em>position</em> counts bytes as if each
 * section had a header of 8 and began at a multiple of 8. In a message, each is its kind's name, the number of its
 * elements and of its bytes, and those bytes.
 */
public final class Sections {
    public static final int HEADER_BYTES = 8;

    /** Its bytes are packed values, or for objects what {@link Serial} makes. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Section(Kind kind, int elements, byte[] bytes) {
        public static Section of(Slice items, int count) {
            byte[] bytes = items.encode(count);
            return new Section(items.type().kind(), items.type().elementsIn(bytes.length), bytes);
        }

        /** This section with the elements of another after its own. */
        public Section plus(Section more) {
            more.require(kind);
            if (kind == Kind.OBJECT) {
                Object[] all = Stream.of(bytes, more.bytes)
                        .flatMap(part -> Arrays.stream(Serial.read(part)))
                        .toArray();
                return new Section(kind, all.length, Serial.write(all));
            }
            byte[] all = Arrays.copyOf(bytes, bytes.length + more.bytes.length);
            System.arraycopy(more.bytes, 0, all, bytes.length, more.bytes.length);
            return new Section(kind, elements + more.elements, all);
        }

        /** Fills {@code count} items, from the element at {@code first} on. */
        public void copyTo(int first, Slice items, int count) {
            require(items.type().kind());
            long end = first + items.map().bytes(count) / kind.bytes();
            if (end > elements) {
                throw ErrorClass.TRUNCATE.error(end + " elements are read from a section that has " + elements);
            }
            if (kind == Kind.OBJECT) {
                items.store(Arrays.copyOfRange(Serial.read(bytes), first, (int) end), count);
            } else {
                items.decode(Arrays.copyOfRange(bytes, first * kind.bytes(), (int) end * kind.bytes()), count);
            }
        }

        private void require(Kind wanted) {
            if (wanted != kind) {
                throw ErrorClass.TYPE.error("elements of " + kind + " and of " + wanted + " meet in one section");
            }
        }
    }

    private final NavigableMap<Integer, Section> byPosition = new TreeMap<>();

    public static int aligned(int position) {
        return position + Math.floorMod(-position, HEADER_BYTES);
    }

    /** Replaces all from {@code position} on with a section, and returns the position after that. */
    public int put(int position, Section section) {
        if (position < 0 || position > aligned(size())) {
            throw ErrorClass.ARG.error("the position is " + position + ", in a packed buffer of " + size() + " bytes");
        }
        byPosition.tailMap(aligned(position), true).clear();
        byPosition.put(aligned(position), section);
        return size();
    }

    public Section at(int position) {
        Section section = byPosition.get(aligned(position));
        if (section == null) {
            throw ErrorClass.ARG.error(
                    "no section starts at position " + position + " of a packed buffer of " + size() + " bytes");
        }
        return section;
    }

    /** The position after the section at this one. */
    public int after(int position) {
        return aligned(position) + HEADER_BYTES + at(position).bytes.length;
    }

    public int size() {
        return byPosition.isEmpty() ? 0 : after(byPosition.lastKey());
    }

    public void clear() {
        byPosition.clear();
    }

    /** The most by which what {@link #encode} makes is longer than the elements themselves. */
    long mostOverhead() {
        long bytes = 0;
        for (Section section : byPosition.values()) {
            bytes += Short.BYTES + section.kind.name().length() + 2 * Integer.BYTES;
            bytes += section.kind == Kind.OBJECT ? Serial.mostPadding(section.elements) : 0;
        }
        return bytes;
    }

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            for (Section section : byPosition.values()) {
                out.writeUTF(section.kind.name());
                out.writeInt(section.elements);
                out.writeInt(section.bytes.length);
                out.write(section.bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    void decode(byte[] message) {
        clear();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(message))) {
            while (in.available() > 0) {
                put(size(), new Section(Kind.valueOf(in.readUTF()), in.readInt(), in.readNBytes(in.readInt())));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw ErrorClass.TYPE.error("a message of " + message.length + " bytes is no packed buffer: " + e);
        }
    }
}
