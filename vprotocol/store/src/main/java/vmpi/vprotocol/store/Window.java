package vmpi.vprotocol.store;

import org.agrona.concurrent.UnsafeBuffer;
import vmpi.jit.DontInline;

/** A reader's private copy of a range of a journal's committed bytes, taken from the archive or the tail. */
final class Window {
    private final TailRing ring;
    private final Words words;
    private final ArchiveReader archive;
    private final String owner;
    private final UnsafeBuffer bytes;
    private final UnsafeBuffer rest = new UnsafeBuffer(new byte[0]);
    private long start;
    private int length;
    private long loads;
    private boolean prefersArchive;
    private long aheadBytes = Integer.MAX_VALUE;

    Window(TailRing ring, Words words, ArchiveReader archive, String owner, int capacity) {
        this.ring = ring;
        this.words = words;
        this.archive = archive;
        this.owner = owner;
        this.bytes = new UnsafeBuffer(new byte[capacity]);
    }

    UnsafeBuffer bytes() {
        return bytes;
    }

    void preferArchive() {
        prefersArchive = true;
    }

    /** From now on it reads at most so much more than it is asked for, unless each read is a round trip. */
    void readAhead(long most) {
        aheadBytes = archive.isRemote() ? aheadBytes : Math.max(0, most);
    }

    /** Makes {@code count} bytes from {@code position} on present, and returns their offset in {@link #bytes}. */
    int cover(long position, int count) {
        if (position < start || position + count > start + length) {
            load(position, count);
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

    @DontInline
    private void load(long position, int count) {
        int kept = position < start ? 0 : (int) Math.max(0, start + length - position);
        System.arraycopy(bytes.byteArray(), length - kept, bytes.byteArray(), 0, kept);
        length = kept;
        start = position;
        loads++;
        // Another host's answer, or a document of format 1, may end inside a record.
        while (length < count) {
            rest.wrap(bytes, length, (int) Math.min(bytes.capacity(), count + aheadBytes) - length);
            int filled = fill(position + length);
            if (filled == 0) {
                throw new DamagedLogException(owner + " ends inside the record at byte " + position);
            }
            length += filled;
        }
    }

    private int fill(long position) {
        while (true) {
            int wanted = (int) Math.min(rest.capacity(), words.get(Tail.COMMITTED) - position);
            long archived = words.get(Tail.ARCHIVED);
            if (wanted <= 0) {
                return 0;
            }
            if (position < archived) {
                return fillWithArchived(position, (int) Math.min(wanted, archived - position));
            }
            int length = ring.readUnarchived(position, rest, wanted);
            if (words.get(Tail.ARCHIVED) == archived) {
                if (length == 0) {
                    throw new DamagedLogException(owner + " counts more bytes than its tail holds");
                }
                return length;
            }
        }
    }

    private int fillWithArchived(long position, int wanted) {
        int fromTail = prefersArchive ? 0 : ring.readArchived(position, rest, wanted);
        if (fromTail > 0) {
            return fromTail;
        }
        int atRewind = (int) words.get(Tail.SEGMENTS_AT_REWIND);
        long rewoundTo = words.get(Tail.REWOUND_TO);
        int segments = (int) words.get(Tail.SEGMENTS);
        // Forgotten entries pass their checksums, and would show if the segment that overrides them were lost.
        return position < rewoundTo
                ? archive.read(0, segments, position, rest, (int) Math.min(wanted, rewoundTo - position))
                : archive.read(atRewind, segments, position, rest, wanted);
    }
}
