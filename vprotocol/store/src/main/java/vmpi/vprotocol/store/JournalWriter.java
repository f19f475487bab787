package vmpi.vprotocol.store;

import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import vmpi.jit.DontInline;
import vmpi.mca.Units;
import vmpi.memory.Region;

/**
 * Appends entries to a journal. An entry exists, whole, from the one store that commits it; a kill at any other point
 * leaves the journal as it was. An entry's position is its offset in the journal's stream of bytes.
 *
 * <p>An entry that does not fit the rest of the tail's current block starts the next one. So only an entry that is longer
 * than a block is divided among documents, and none is divided among segments.
 */
public final class JournalWriter {
    /** No block starts after this position. */
    private static final long LAST_BLOCK = Words.LIMIT - 2L * Geometry.LARGEST_BLOCK;

    private final AtomicBuffer tail;
    private final Words words;
    private final EntryFormat format;
    private final TailRing ring;
    private final Segments segments;
    private final DocumentHeader header = new DocumentHeader();
    private final DirectBuffer unarchived = new UnsafeBuffer(new byte[0]);

    private final Quota quota;
    private final Runnable gapForcer;
    private boolean gapForced;
    private long end;
    private long archived;
    private boolean archiveEndsInsideEntry;
    private int block;
    /** How many full blocks before that one wait to be archived, and the first of them; or else that one. */
    private int waiting;

    private int oldest;
    /** By block, what {@link #blockSum} and {@link #blockIntact} were when it was full. */
    private final int[] sums;

    private final boolean[] intact;

    /** The position at which the current block is full. */
    private long blockLimit;

    /** Added to a position in the current block, it gives the offset in the tail. */
    private long blockShift;

    /** The sum of the checksums of the current block's records. */
    private int blockSum;

    /** False if the archived part of the current block may differ from the archive, as after a power cut. */
    private boolean blockIntact;

    private long charged;

    /** This writer has put the entries from here on into the tail itself. */
    private long ownFrom;

    private int checksum;

    /** Opens the journal, or makes it. The last process to write it must be dead. */
    public JournalWriter(Disk disk, int rank, String name, int headBytes, Geometry geometry, Quota quota) {
        String owner = Tail.describe(rank, name);
        AtomicBuffer existing = disk.peek(rank, Tail.itemName(name));
        int usualSize = Tail.headerBytes(geometry.blocks()) + geometry.blocks() * geometry.blockBytes();
        int size = existing == null ? usualSize : existing.capacity();
        this.tail = disk.map(rank, Tail.itemName(name), size);
        this.words = new Words(tail, owner);
        FormatOneJournal.upgrade(tail, owner);
        if (!words.hasVersion(Tail.VERSION, Tail.FORMAT)) {
            if (JournalReader.open(disk, rank, name) != null) {
                throw new DamagedLogException(owner + " went missing as it was opened");
            }
            int blocks = size == usualSize
                    ? geometry.blocks()
                    : Math.max(1, Math.min(TailRing.FEW_BLOCKS, (size - Tail.BLOCKS) / geometry.blockBytes()));
            words.set(Tail.HEAD_BYTES, headBytes);
            words.set(Tail.BLOCK_COUNT, blocks);
            words.set(Tail.BLOCK_BYTES, Math.max(0, size - Tail.headerBytes(blocks)) / blocks);
            words.set(Tail.VERSION, Tail.FORMAT);
        }
        this.format = Tail.format(tail, words, owner);
        this.ring = new TailRing(tail, words, format, owner);
        this.sums = new int[ring.blocks()];
        this.intact = new boolean[ring.blocks()];
        if (ring.mostWaiting() > 0) {
            // What must survive a power cut is archived first.
            disk.forceOnlyStart(rank, Tail.itemName(name), ring.offset(0));
        }
        this.segments = new Segments(disk.archive(rank, name), words, geometry.segmentBytes(), ring.blockBytes());

        this.quota = quota;
        this.gapForcer = () -> forceGap(disk, rank);
        rewind(words.get(Tail.COMMITTED));
        if (end > blockLimit || archived < ring.start(oldest)) {
            throw new DamagedLogException(owner + " counts more bytes than its tail holds");
        }
    }

    /** The position of the next entry. */
    public long end() {
        return end;
    }

    /** How much of it has not been deleted. */
    public long retainedBytes() {
        return end - archived + charged;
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
            if (end + (from == 0 ? format.entryBytes(body.length()) : recordBytes) > blockLimit) {
                nextBlockOrAbandon(position);
            }
            int recordChecksum = format.encode(tail, (int) (end + blockShift), end, head, body, from);
            checksum = EntryFormat.fold(checksum, recordChecksum);
            blockSum += recordChecksum;
            end += recordBytes;
            from += format.pieceLength(body.length(), from);
        } while (from < body.length());
        commit();
        return position;
    }

    /** The same, but faster for an entry of one record. */
    @DontInline
    public long append(PackedHead head, Region body) {
        long position = end;
        long next = position + EntryFormat.packedBytes((int) body.length());
        if (body.length() > format.pieceBytes() || next > blockLimit || format.headBytes() != PackedHead.BYTES) {
            return append(head.bytes(), body);
        }
        checksum = format.encode(tail, (int) (position + blockShift), position, head, body);
        blockSum += checksum;
        end = next;
        commit();
        return position;
    }

    /** Notes that all entries would survive this host: they have been copied, or a replay from the copy would make them again. */
    public void markCopied() {
        words.set(Tail.COPIED, end + 1);
    }

    /** The checksum of the entry last appended. */
    public int checksum() {
        return checksum;
    }

    /** How much is only in the tail, and has yet to be charged to the quota. */
    public long unarchivedBytes() {
        return end - archived;
    }

    /** Whether there is a block that an append would sooner or later have to archive. */
    public boolean hasIdleWork() {
        return waiting > 0 || (isNearlyFull() && ring.mostWaiting() == 0);
    }

    /** Archives that block. */
    @DontInline
    public void doIdleWork() {
        if (waiting > 0) {
            archiveOldest(false);
        } else {
            drain();
        }
    }

    /** Puts every entry into the archive. */
    public void drain() {
        archiveAll(false);
        if (isNearlyFull()) {
            enter(ring.advance(end, false), true);
        }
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
            segments.discard(start, Math.min(to, archived), gapForcer);
            charge();
        }
    }

    /** The end of what has been trimmed away; 0 if nothing has. */
    public long gapEnd() {
        return words.get(Tail.GAP_END);
    }

    /** Forgets the entries from {@code position} on. If any were committed, no other process may be reading. */
    public void rewind(long position) {
        boolean forgetsArchived = position < Math.min(words.get(Tail.COMMITTED), words.get(Tail.ARCHIVED));
        words.set(Tail.COMMITTED, position);
        if (forgetsArchived) {
            words.set(Tail.REWOUND_TO, position);
            words.set(Tail.SEGMENTS_AT_REWIND, words.get(Tail.SEGMENTS));
        }
        end = position;
        segments.forgetForced();
        startSegmentAt(Math.min(position, words.get(Tail.ARCHIVED)));
    }

    /**
     * Puts every entry into the archive and forces that to disk, since the tail is soon reused. Returns the end.
     */
    public long makeDurable() {
        drain();
        segments.force(0, archived);
        segments.endIfLong();
        return end;
    }

    /**
     * As {@link #makeDurable}, but only for the entries from {@code position} on. Forcing a segment writes all of it, so if
     * the tail still has them they are archived once more, in a short segment that overrides the long one.
     */
    public void makeDurableFrom(long position) {
        drain();
        long unforced = segments.firstUnforced(position);
        if (unforced < end && !segments.isShortFrom(unforced)) {
            archiveAgain(unforced);
        }
        segments.force(position, end);
        segments.endIfLong();
    }

    /** Lets go of its files. The journal may then get another writer. */
    public void close() {
        segments.close();
    }

    EntryFormat format() {
        return format;
    }

    /**
     * Appends a record of another journal, and does not commit it.
     *
     * @param entryBytes the length of the entry that it begins; 0 if it is a later record
     */
    void appendRecord(DirectBuffer record, int length, long entryBytes) {
        if (end + Math.max(length, entryBytes) > blockLimit) {
            nextBlock(entryBytes == 0);
        }
        tail.putBytes((int) (end + blockShift), record, 0, length);
        blockSum += record.getInt(EntryFormat.CHECKSUM, ByteOrder.LITTLE_ENDIAN);
        end += length;
    }

    void commit() {
        words.set(Tail.COMMITTED, end);
    }

    /** Forwards, it skips what the original of a copy has trimmed away. */
    void moveTo(long position) {
        if (position < end) {
            rewind(position);
        } else if (position > end) {
            archiveAll(false);
            end = position;
            startSegmentAt(position);
        }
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

    @DontInline
    private void nextBlockOrAbandon(long entry) {
        try {
            nextBlock(end > entry);
        } catch (DiskFullException e) {
            rewind(entry);
            throw e;
        }
    }

    private boolean isNearlyFull() {
        return blockLimit - end < ring.blockBytes() / 4;
    }

    private void nextBlock(boolean insideEntry) {
        if (end > LAST_BLOCK) {
            throw new DiskFullException(
                    "it has taken " + Units.bytes(end) + " in all, which is the most that a log can", null);
        }
        if (blockLimit - end == ring.blockBytes()) {
            return;
        }
        if (block == 0 || ring.mostWaiting() == 0 || archived == end) {
            archiveAll(insideEntry);
        } else {
            if (waiting == ring.mostWaiting()) {
                archiveOldest(false);
            }
            sums[block] = blockSum;
            intact[block] = blockIntact;
            waiting++;
        }
        enter(ring.advance(end, insideEntry), true);
    }

    private void archiveAll(boolean insideEntry) {
        while (waiting > 0) {
            archiveOldest(false);
        }
        archiveOldest(insideEntry);
    }

    /**
     * Writes one document. A kill part way leaves one that the next process's segment overrides.
     *
     * @param insideEntry whether the current block ends inside an entry, if that is the oldest
     */
    @DontInline
    private void archiveOldest(boolean insideEntry) {
        boolean full = waiting > 0;
        long to = full ? ring.start(ring.after(oldest)) : end;
        int length = (int) (to - archived);
        if (length > 0) {
            quota.require(length);
            if (!archiveEndsInsideEntry) {
                segments.makeRoom(archived, length);
            }
            boolean endsInside = full ? ring.beginsInsideEntry(ring.after(oldest)) : insideEntry;
            appendDocument(oldest, archived, to, archiveEndsInsideEntry, endsInside);
            archiveEndsInsideEntry = endsInside;

            if (full ? intact[oldest] : blockIntact) {
                ring.markArchived(oldest, to, full ? sums[oldest] : blockSum);
            }
            setArchived(to);
        }
        if (full) {
            waiting--;
            oldest = ring.after(oldest);
        }
    }

    /** Blocks that this process has not written may be older than their words. */
    private void archiveAgain(long position) {
        int first = position < ownFrom ? -1 : ring.findWritten(position);
        if (first < 0 || quota.usedBytes() + end - position > quota.limitBytes()) {
            return;
        }
        segments.addShort(position, () -> appendAgain(first, position));
    }

    private void appendAgain(int firstBlock, long position) {
        int source = firstBlock;
        for (long from = position; from < end; source = ring.after(source)) {
            long to = source == block ? end : ring.start(ring.after(source));
            if (to > from) {
                appendDocument(
                        source,
                        from,
                        to,
                        from > position && ring.beginsInsideEntry(source),
                        to < end && ring.beginsInsideEntry(ring.after(source)));
            }
            from = to;
        }
    }

    @DontInline
    private void appendDocument(int from, long start, long stop, boolean beginsInside, boolean endsInside) {
        unarchived.wrap(tail, ring.offset(from) + (int) (start - ring.start(from)), (int) (stop - start));
        segments.append(header.set(format, start, beginsInside, endsInside), unarchived);
    }

    /** Has the next document start a segment at {@code position}, and finds the block in which {@link #end} lies. */
    private void startSegmentAt(long position) {
        segments.end();
        archiveEndsInsideEntry = false;
        ring.forgetFrom(position);
        setArchived(position);
        ownFrom = end;
        waiting = 0;
        if (end > position) {
            findUnarchived();
        } else if (ring.isIntactUpTo(ring.current(), position)) {
            enter(ring.current(), true);
        } else {
            enter(ring.advance(position, false), true);
        }
    }

    private void findUnarchived() {
        int last = ring.find(end - 1);
        int first = ring.find(archived);
        if (last >= 0 && first >= 0 && last != ring.current()) {
            ring.goBackTo(last);
        }
        enter(ring.current(), first != last || ring.isIntactUpTo(ring.current(), archived));
        if (first > 0) {
            for (oldest = block; oldest != first && waiting < ring.mostWaiting(); waiting++) {
                long stop = ring.start(oldest);
                oldest = ring.before(oldest);
                sums[oldest] = (int) ring.sumOf(oldest, ring.start(oldest), stop);
                intact[oldest] = oldest != first || ring.isIntactUpTo(oldest, archived);
            }
        }
    }

    private void enter(int current, boolean isIntact) {
        long start = ring.start(current);
        block = current;
        oldest = waiting == 0 ? current : oldest;
        blockLimit = start + ring.blockBytes();
        blockShift = ring.offset(current) - start;
        blockSum = (int) ring.sumOf(current, start, end);
        blockIntact = isIntact;
    }

    private void setArchived(long position) {
        archived = position;
        words.set(Tail.ARCHIVED, position);
        charge();
    }

    /** Deletion is by whole segments, so one segment of the gap is counted as still there. */
    private void charge() {
        long deleted = Math.max(0, Math.min(gapEnd(), archived) - words.get(Tail.GAP_START) - segments.segmentBytes());
        quota.add(archived - deleted - charged);
        charged = archived - deleted;
    }
}
