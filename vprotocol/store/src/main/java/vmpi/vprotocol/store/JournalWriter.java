package vmpi.vprotocol.store;

import java.lang.invoke.VarHandle;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import vmpi.jit.DontInline;
import vmpi.memory.Region;

/**
 * Appends entries to a journal. An entry exists, whole, from the one store that commits it; a kill at any other point
 * leaves the journal as it was. An entry's position is its offset in the journal's stream of bytes.
 */
public final class JournalWriter {
    private static final long TAILS_WORTH_A_SEGMENT = 4;

    private final AtomicBuffer tail;
    private final DirectBuffer block = new UnsafeBuffer(new byte[0]);
    private final Words words;
    private final EntryFormat format;
    private final Archive archive;
    private final long segmentBytes;
    private final Quota quota;
    private final Runnable gapForcer;
    private boolean gapForced;
    private long end;
    private long archived;
    private long segmentRoom;
    private long charged;
    private long forced;
    private int checksum;

    /** Opens the journal, or makes it. The last process to write it must be dead. */
    public JournalWriter(Disk disk, int rank, String name, int headBytes, Geometry geometry, Quota quota) {
        AtomicBuffer existing = disk.peek(rank, Tail.itemName(name));
        int size = existing == null ? Tail.RECORDS + geometry.tailBytes() : existing.capacity();
        this.tail = disk.map(rank, Tail.itemName(name), size);
        this.words = new Words(tail, Tail.describe(rank, name));
        if (!words.hasVersion(Tail.VERSION, Tail.FORMAT)) {
            if (JournalReader.open(disk, rank, name) != null) {
                throw new DamagedLogException(Tail.describe(rank, name) + " went missing as it was opened");
            }
            words.set(Tail.HEAD_BYTES, headBytes);
            words.set(Tail.CAPACITY, size - Tail.RECORDS);
            words.set(Tail.VERSION, Tail.FORMAT);
        }
        this.format = Tail.format(tail, words, Tail.describe(rank, name));
        this.archive = disk.archive(rank, name);
        this.segmentBytes = Math.max(geometry.segmentBytes(), size - Tail.RECORDS);
        this.quota = quota;
        this.gapForcer = () -> forceGap(disk, rank);
        block.wrap(tail, Tail.RECORDS, size - Tail.RECORDS);
        rewind(words.get(Tail.COMMITTED));
    }

    /** The position of the next entry. */
    public long end() {
        return end;
    }

    /**
     * Appends and commits an entry, and returns its position.
     *
     * @throws DiskFullException if there is no room; the entry then does not exist
     */
    @DontInline
    public long append(DirectBuffer head, Region body) {
        long position = end;
        long from = 0;
        checksum = 0;
        do {
            int recordBytes = format.recordBytes(body.length(), from);
            if (end - archived + recordBytes > block.capacity()) {
                drainOrAbandon(position);
            }
            int offset = Tail.RECORDS + (int) (end - archived);
            checksum = EntryFormat.fold(checksum, format.encode(tail, offset, end, head, body, from));
            end += recordBytes;
            from += format.pieceLength(body.length(), from);
        } while (from < body.length());
        words.set(Tail.COMMITTED, end);
        return position;
    }

    /** Notes that all entries have been copied to another host. */
    public void markCopied() {
        words.set(Tail.COPIED, end + 1);
    }

    /** Puts bytes of another journal's stream at their position in this, its copy. */
    public void appendCopied(long position, byte[] bytes, int length) {
        moveTo(position);
        for (int done = 0, count; done < length; done += count) {
            if (end - archived == block.capacity()) {
                drain();
            }
            count = (int) Math.min(length - done, block.capacity() - (end - archived));
            tail.putBytes(Tail.RECORDS + (int) (end - archived), bytes, done, count);
            end += count;
        }
    }

    public void commitCopied(long position) {
        moveTo(position);
        words.set(Tail.COMMITTED, end);
    }

    /** The checksum of the entry last appended. */
    public int checksum() {
        return checksum;
    }

    public boolean isNearlyFull() {
        return end - archived > block.capacity() - block.capacity() / 4;
    }

    /** Moves the tail into the archive. A kill part way leaves a block that the next process's segment overrides. */
    @DontInline
    public void drain() {
        int length = (int) (end - archived);
        if (length == 0) {
            return;
        }
        quota.require(length);
        if (length > segmentRoom) {
            int segment = (int) words.get(Tail.SEGMENTS);
            archive.startSegment(segment, archived, segmentBytes);
            words.set(Tail.SEGMENTS, segment + 1);
            segmentRoom = segmentBytes;
        }
        archive.append(archived, block, length);
        segmentRoom -= length;
        setArchived(end);
    }

    /**
     * Gives up the entries from {@code start}, which is the same in every call, up to {@code to}. Readers learn of the
     * gap before anything is deleted, even if the power is cut.
     */
    public void trim(long start, long to) {
        if (to > Math.max(start, gapEnd())) {
            words.set(Tail.GAP_START, start);
            words.set(Tail.GAP_END, to);
            gapForced = false;
            archive.discard(start, Math.min(to, archived), gapForcer);
            charge();
        }
    }

    /** The end of what has been trimmed away; 0 if nothing has. */
    public long gapEnd() {
        return words.get(Tail.GAP_END);
    }

    /** Forgets the entries from {@code position} on. If any were committed, no other process may be reading. */
    public void rewind(long position) {
        words.set(Tail.COMMITTED, position);
        end = position;
        segmentRoom = 0;
        forced = 0;
        setArchived(Math.min(position, words.get(Tail.ARCHIVED)));
    }

    /**
     * Puts every entry into the archive and forces that to disk, since the tail is soon reused. Returns the end. A
     * segment of some size ends here, so that it can be deleted as soon as the checkpoint that asks for this is old.
     */
    public long makeDurable() {
        drain();
        if (forced < archived) {
            archive.force();
            forced = archived;
        }
        if (segmentBytes - segmentRoom >= TAILS_WORTH_A_SEGMENT * block.capacity()) {
            segmentRoom = 0;
        }
        return end;
    }

    private void forceGap(Disk disk, int rank) {
        try {
            if (!gapForced) {
                gapForced = true;
                disk.force(rank);
            }
        } catch (DiskFullException e) {
            // Deleting is what makes room.
        }
    }

    /** Forwards, it skips what the original has trimmed away. */
    private void moveTo(long position) {
        if (position < end) {
            rewind(position);
        } else if (position > end) {
            drain();
            end = position;
            segmentRoom = 0;
            setArchived(position);
        }
    }

    private void drainOrAbandon(long entry) {
        try {
            drain();
        } catch (DiskFullException e) {
            rewind(entry);
            throw e;
        }
    }

    private void setArchived(long position) {
        archived = position;
        words.set(Tail.ARCHIVED, position);
        // A reader that has copied reused bytes from the tail must then see that this word has changed.
        VarHandle.storeStoreFence();
        charge();
    }

    /** Deletion is by whole segments, so one segment of the gap is counted as still there. */
    private void charge() {
        long deleted = Math.max(0, Math.min(gapEnd(), archived) - words.get(Tail.GAP_START) - segmentBytes);
        quota.add(archived - deleted - charged);
        charged = archived - deleted;
    }
}
