package vmpi.vprotocol.store;

import java.lang.invoke.VarHandle;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** A reader's private copy of a stretch of a journal's committed bytes, taken from the archive or the tail. */
final class Window {
    private final AtomicBuffer tail;
    private final Words words;
    private final BlockSource archive;
    private final String owner;
    private final UnsafeBuffer bytes;
    private final UnsafeBuffer rest = new UnsafeBuffer(new byte[0]);
    private long start;
    private int length;
    private long loads;

    Window(AtomicBuffer tail, Words words, BlockSource archive, String owner, int capacity) {
        this.tail = tail;
        this.words = words;
        this.archive = archive;
        this.owner = owner;
        this.bytes = new UnsafeBuffer(new byte[capacity]);
    }

    UnsafeBuffer bytes() {
        return bytes;
    }

    /** Makes {@code count} bytes from {@code position} on present, and returns their offset in {@link #bytes}. */
    int cover(long position, int count) {
        if (position < start || position + count > start + length) {
            length = 0;
            start = position;
            loads++;
            // A copy's blocks may end inside a record.
            while (length < count) {
                rest.wrap(bytes, length, bytes.capacity() - length);
                int filled = fill(position + length);
                if (filled == 0) {
                    throw new DamagedLogException(owner + " ends inside the record at byte " + position);
                }
                length += filled;
            }
        }
        return (int) (position - start);
    }

    /** Grows whenever the bytes change. */
    long loads() {
        return loads;
    }

    /** How many bytes from {@code position} on are present, once it has been covered. */
    int present(long position) {
        return (int) (start + length - position);
    }

    private int fill(long position) {
        while (true) {
            int wanted = (int) Math.min(rest.capacity(), words.get(Tail.COMMITTED) - position);
            long archived = words.get(Tail.ARCHIVED);
            if (wanted <= 0) {
                return 0;
            }
            if (position < archived) {
                int segments = (int) words.get(Tail.SEGMENTS);
                return archive.read(segments, position, rest, (int) Math.min(wanted, archived - position));
            }
            if (Tail.RECORDS + position - archived + wanted > tail.capacity()) {
                throw new DamagedLogException(owner + " counts more bytes than its tail holds");
            }
            tail.getBytes(Tail.RECORDS + (int) (position - archived), rest, 0, wanted);
            VarHandle.loadLoadFence();
            if (words.get(Tail.ARCHIVED) == archived) {
                return wanted;
            }
        }
    }
}
