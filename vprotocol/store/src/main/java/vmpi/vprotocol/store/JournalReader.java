package vmpi.vprotocol.store;

import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;

/**
 * Reads a journal's committed entries, in any process and in constant memory, while its writer runs or after it has
 * died. Every byte that it returns has passed a checksum; otherwise it throws {@link DamagedLogException}.
 */
public final class JournalReader implements AutoCloseable {
    /** Skipping less than this costs more than reading it. */
    private static final int SHORT_BODY_BYTES = 1024;

    private final String owner;
    private final Words words;
    private final EntryFormat format;
    private final TailRing ring;
    private final Window window;
    private final ArchiveReader archive;
    private final UnsafeBuffer head;
    private @Nullable UnsafeBuffer scratch;
    private boolean atEntry;
    private long position;
    private long bodyLength;
    private int checksum;
    private long lastVerified = -1;
    private long loadsWhenVerified;
    /** The length of the run of short entries that has just been skimmed; negative soon after a jump. */
    private long shortBytes;

    private JournalReader(AtomicBuffer tail, Words words, ArchiveReader archive, String owner) {
        this.owner = owner;
        this.words = words;
        this.archive = archive;
        this.format = Tail.format(tail, words, owner);
        this.ring = new TailRing(tail, words, format, owner);
        this.window = new Window(ring, words, archive, owner, 2 * format.longestRecord());
        this.head = new UnsafeBuffer(new byte[format.headBytes()]);
    }

    /** Returns null if the journal has not been made. */
    public static @Nullable JournalReader open(Disk disk, int rank, String name) {
        AtomicBuffer tail = disk.peek(rank, Tail.itemName(name));
        if (tail == null) {
            return null;
        }
        String owner = Tail.describe(rank, name);
        Words words = FormatOneJournal.view(tail, owner);
        return words.hasVersion(Tail.VERSION, Tail.FORMAT)
                ? new JournalReader(tail, words, disk.source(rank, name), owner)
                : null;
    }

    /**
     * Has it take archived entries from the archive, even while the tail still has them. A check needs this, since the
     * tail may be reused before they are read again. It comes before any read.
     */
    public JournalReader fromArchive() {
        window.preferArchive();
        return this;
    }

    /** The position after the last entry. */
    public long end() {
        return words.get(Tail.COMMITTED);
    }

    /** The end of the entries that would survive the writer's host. */
    public long stableEnd() {
        long copied = words.get(Tail.COPIED);
        return copied == 0 ? end() : Math.min(end(), copied - 1);
    }

    /** The range that has been trimmed away. Read its end first. */
    public long gapEnd() {
        return words.get(Tail.GAP_END);
    }

    public long gapStart() {
        return words.get(Tail.GAP_START);
    }

    /** Checks the counts that a writer needs, and a reader may never look at. */
    public void verifyCounts() {
        for (int offset : Tail.COUNTS) {
            words.get(offset);
        }
        ring.verifyWords();
    }

    public int blockBytes() {
        return ring.blockBytes();
    }

    /** Writes a count, and so many of the stream's bytes between two positions, unchecked. Returns the count. */
    public int copy(long from, long to, DataOutput out) throws IOException {
        int offset = window.cover(from, 1);
        int count = (int) Math.min(to - from, window.present(from));
        out.writeInt(count);
        out.write(window.bytes().byteArray(), offset, count);
        return count;
    }

    /** {@code position}, or if the entry there has been trimmed away, that of the next one that has not. */
    public long retainedFrom(long position) {
        long gapEnd = words.get(Tail.GAP_END);
        return position < gapEnd && position >= words.get(Tail.GAP_START) ? gapEnd : position;
    }

    /** Moves to the first entry at or after {@code from} that has not been trimmed away; false if there is none. */
    public boolean seek(long from) {
        if (from == position && atEntry) {
            return true;
        }
        atEntry = false;
        while (true) {
            position = retainedFrom(from);
            if (position >= end()) {
                return false;
            }
            try {
                readHead();
                atEntry = true;
                return true;
            } catch (DamagedLogException e) {
                if (retainedFrom(position) == position) {
                    throw e;
                }
            }
        }
    }

    /**
     * The position of the first entry at or after {@code from} whose head has {@code value} at {@code offset}, or else the end.
     * It reads only heads, and checks none, so after damage it may miss an entry or return a position that holds none.
     * From now on this reader reads ahead only where entries are short.
     */
    public long skim(long from, int offset, int value) {
        long at = retainedFrom(from);
        if (at == position && atEntry && head.getInt(offset, ByteOrder.LITTLE_ENDIAN) == value) {
            return at;
        }
        int headEnd = EntryFormat.HEAD + format.headBytes();
        for (long end = end(); at < end; ) {
            window.readAhead(shortBytes);
            int start = window.cover(at, headEnd);
            long length = window.bytes().getLong(start + EntryFormat.BODY_LENGTH, ByteOrder.LITTLE_ENDIAN);
            if (length < 0 || length > end - at) {
                throw altered(at);
            }
            shortBytes = length < SHORT_BODY_BYTES ? shortBytes + entryBytes(length) : 0;
            window.readAhead(shortBytes + headEnd);
            if (window.bytes().getInt(start + EntryFormat.HEAD + offset, ByteOrder.LITTLE_ENDIAN) == value) {
                break;
            }
            at += entryBytes(length);
        }
        return at;
    }

    /** The next {@link #skim} begins far from the last, so it reads nothing ahead for its first entries. */
    public void expectJump() {
        shortBytes = -2L * SHORT_BODY_BYTES;
    }

    /** The position of the current entry. */
    public long position() {
        return position;
    }

    /** The position of the entry after it. */
    public long next() {
        return position + entryBytes(bodyLength);
    }

    /** How far an entry with a body of this length is from the next. */
    public long entryBytes(long bodyLength) {
        return format.entryBytes(bodyLength);
    }

    /** Valid until the next {@link #seek}. */
    public DirectBuffer head() {
        return head;
    }

    public long bodyLength() {
        return bodyLength;
    }

    /** Copies as much of the current entry's body as fits. */
    public void readBody(Region into) {
        long wanted = Math.min(bodyLength, into.length());
        UnsafeBuffer bytes = window.bytes();
        for (long from = 0, record = position; from < wanted; ) {
            long piece = bytes.addressOffset() + verified(record, from) + format.pieceOffset(from);
            into.write(from, bytes.byteArray(), piece, format.pieceLength(wanted, from));
            record += format.recordBytes(bodyLength, from);
            from += format.pieceLength(bodyLength, from);
        }
    }

    /** Passes on the current entry's body from byte {@code start} on, a checked piece at a time. */
    public void copyBody(long start, Consumer<Region> out) {
        Region piece = new Region();
        UnsafeBuffer bytes = window.bytes();
        for (long from = 0, record = position; from < bodyLength; ) {
            int length = format.pieceLength(bodyLength, from);
            long skipped = Math.max(0, start - from);
            if (skipped < length) {
                long address = bytes.addressOffset() + verified(record, from) + format.pieceOffset(from);
                out.accept(piece.wrapAddress(bytes.byteArray(), address + skipped, length - skipped));
            }
            record += format.recordBytes(bodyLength, from);
            from += length;
        }
    }

    /**
     * Whether an entry that a running process on this host has just written is still in the tail. Its body can then be had
     * with one copy, and is as trustworthy as a message in shared memory.
     */
    public boolean isInTail(long at, long length) {
        return at + entryBytes(length) <= end() && ring.holds(at);
    }

    /** As {@link #readBody}, for an entry that {@link #isInTail}. Returns false if the tail has lost it meanwhile. */
    public boolean readBodyFromTail(long at, long length, Region into) {
        return ring.copyBody(at, length, into);
    }

    /** Checks every record of the current entry, and sets {@link #checksum}. */
    public void verifyBody() {
        long from = 0;
        long record = position;
        checksum = 0;
        do {
            checksum = EntryFormat.fold(
                    checksum,
                    window.bytes().getInt(verified(record, from) + EntryFormat.CHECKSUM, ByteOrder.LITTLE_ENDIAN));
            record += format.recordBytes(bodyLength, from);
            from += format.pieceLength(bodyLength, from);
        } while (from < bodyLength);
    }

    /** Whether the entry at {@code at} is whole, and what appending these would have made. If so, it sets {@link #checksum}. */
    public boolean isEntry(long at, DirectBuffer otherHead, Region body) {
        return at + entryBytes(body.length()) <= end() && computeChecksum(at, otherHead, body, true);
    }

    /** Sets {@link #checksum} to what it would be for this entry at {@code at}, without reading anything. */
    public void computeChecksum(long at, DirectBuffer otherHead, Region body) {
        computeChecksum(at, otherHead, body, false);
    }

    /** As {@link JournalWriter#checksum}. */
    public int checksum() {
        return checksum;
    }

    /** Lets go of the segment that it has read last, which until then keeps its space even if it is trimmed away. Closing the disk does so too. */
    @Override
    public void close() {
        archive.close();
    }

    private boolean computeChecksum(long at, DirectBuffer otherHead, Region body, boolean compare) {
        if (scratch == null) {
            scratch = new UnsafeBuffer(new byte[format.longestRecord()]);
        }
        long record = at;
        long from = 0;
        checksum = 0;
        do {
            int length = format.recordBytes(body.length(), from);
            checksum = EntryFormat.fold(checksum, format.encode(scratch, 0, record, otherHead, body, from));
            if (compare) {
                int offset = window.cover(record, length);
                if (!Arrays.equals(
                        scratch.byteArray(), 0, length, window.bytes().byteArray(), offset, offset + length)) {
                    return false;
                }
            }
            record += length;
            from += format.pieceLength(body.length(), from);
        } while (from < body.length());
        return true;
    }

    private void readHead() {
        int offset = window.cover(position, EntryFormat.HEAD);
        bodyLength = window.bytes().getLong(offset + EntryFormat.BODY_LENGTH, ByteOrder.LITTLE_ENDIAN);
        if (bodyLength < 0 || bodyLength > end() - position) {
            throw altered(position);
        }
        window.bytes().getBytes(verified(position, 0) + EntryFormat.HEAD, head, 0, format.headBytes());
    }

    /** Returns the offset in the window of the record that holds the current body from {@code from} on. */
    private int verified(long record, long from) {
        int length = format.recordBytes(bodyLength, from);
        int offset = window.cover(record, length);
        if (record != lastVerified || window.loads() != loadsWhenVerified) {
            int stored = window.bytes().getInt(offset + EntryFormat.CHECKSUM, ByteOrder.LITTLE_ENDIAN);
            if (stored != format.checksum(window.bytes(), offset, length, record)) {
                throw altered(record);
            }
            lastVerified = record;
            loadsWhenVerified = window.loads();
        }
        return offset;
    }

    private DamagedLogException altered(long record) {
        return new DamagedLogException(owner + " fails its checksum at byte " + record);
    }
}
