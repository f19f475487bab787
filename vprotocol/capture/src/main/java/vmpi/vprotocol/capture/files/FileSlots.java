package vmpi.vprotocol.capture.files;

import org.agrona.concurrent.AtomicBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.Words;

/**
 * The changes that are under way, and the runs of writes that are still growing, in mapped memory. A write then costs a
 * few stores and no journal entry, and the next process can see what a kill interrupted. A slot is 16 {@link Words},
 * after a header of that size with the format and a hash of the system's boot id.
 *
 * <pre>
 *   0  0 if the slot is free; else one more than the code of the kind, plus 256 if a replay may leave it out
 *   8  the path's id, at 16 the place, at 24 the extra, as in a {@link FileRecord}
 *  32  a write: the id of the file's present path. Another change: milliseconds since 1970, and at 40 microseconds more
 *  48  twice the length of the run, plus the bank that holds its checksum
 *  56  the same once the write that is under way has been made; equal to the former if there is none
 *  64  the checksum's bank 0, and at 72 its bank 1
 *  80  an append that is under way: one more than the file's size before it, and at 88 its own checksum
 *  96  one more than the length of the journal, stored just before the slot's entry is appended
 * </pre>
 */
final class FileSlots {
    static final int COUNT = 63;

    private static final int FORMAT = 1;
    private static final int SLOT_BYTES = 128;
    private static final int BOOT = 8;
    private static final int KIND = 0;
    private static final int PATH = 8;
    private static final int PLACE = 16;
    private static final int EXTRA = 24;
    private static final int STAMP = 32;
    private static final int STAMP_REST = 40;
    private static final int LENGTH = 48;
    private static final int NEXT_LENGTH = 56;
    private static final int CHECKSUMS = 64;
    private static final int APPENDED_AT = 80;
    private static final int APPENDED_CHECKSUM = 88;
    private static final int LOGGED_AT = 96;
    private static final int OPTIONAL = 256;

    /**
     * A write that a kill has interrupted: it may or may not have been made.
     *
     * @param runChecksum of its whole run, if it was made
     * @param appendedAt the file's size before it; -1 unless it is an append
     */
    record Write(long length, int runChecksum, long appendedAt, int checksum) {}

    private final Words words;

    private FileSlots(Words words) {
        this.words = words;
    }

    static FileSlots open(RankLog log, long boot) {
        return new FileSlots(
                log.item(Item.FILE_SLOTS, (COUNT + 1) * SLOT_BYTES, FORMAT, fresh -> fresh.set(BOOT, boot)));
    }

    /** Another rank's slots, for reading; null if it has none. */
    static @Nullable FileSlots peek(Disk disk, int rank) {
        AtomicBuffer buffer = disk.peek(rank, Item.FILE_SLOTS.fileName());
        return buffer == null ? null : new FileSlots(new Words(buffer, "rank " + rank + "'s file slots"));
    }

    long boot() {
        return words.get(BOOT);
    }

    void setBoot(long boot) {
        words.set(BOOT, boot);
    }

    void fill(int slot, FileRecord record) {
        boolean write = record.kind == Kind.WRITE;
        set(slot, PATH, record.path);
        set(slot, PLACE, record.place);
        set(slot, EXTRA, record.extra & FileRecord.ID_MASK);
        set(slot, STAMP, write ? record.stamp : record.stamp / 1000);
        set(slot, STAMP_REST, record.stamp % 1000);
        set(slot, LENGTH, 0);
        set(slot, NEXT_LENGTH, 0);
        set(slot, LOGGED_AT, 0);
        set(slot, KIND, record.kind.code() + 1 + (record.optional ? OPTIONAL : 0));
    }

    void announceWrite(int slot, int length, int runChecksum, long appendedAt, int checksum) {
        long next = (get(slot, LENGTH) ^ 1) + 2L * length;
        set(slot, bank(next), Integer.toUnsignedLong(runChecksum));
        set(slot, APPENDED_AT, appendedAt + 1);
        set(slot, APPENDED_CHECKSUM, Integer.toUnsignedLong(checksum));
        set(slot, NEXT_LENGTH, next);
    }

    void commitWrite(int slot, long endInFile) {
        set(slot, EXTRA, endInFile);
        set(slot, LENGTH, get(slot, NEXT_LENGTH));
    }

    void withdrawWrite(int slot) {
        set(slot, NEXT_LENGTH, get(slot, LENGTH));
    }

    /** What the slot holds, without a write that is under way; null if it is free. */
    @Nullable
    FileRecord read(int slot) {
        int code = (int) get(slot, KIND);
        if (code == 0) {
            return null;
        }
        FileRecord record = new FileRecord(Kind.of(code % OPTIONAL - 1), get(slot, PATH), get(slot, PLACE));
        long length = get(slot, LENGTH);
        record.optional = code >= OPTIONAL;
        record.value = length >>> 1;
        record.checksum = (int) get(slot, bank(length));
        record.extra = get(slot, EXTRA);
        record.stamp = record.kind == Kind.WRITE ? get(slot, STAMP) : get(slot, STAMP) * 1000 + get(slot, STAMP_REST);
        return record;
    }

    @Nullable
    Write writeUnderWay(int slot) {
        long next = get(slot, NEXT_LENGTH);
        long length = (next >>> 1) - (get(slot, LENGTH) >>> 1);
        return length <= 0
                ? null
                : new Write(length, (int) get(slot, bank(next)), get(slot, APPENDED_AT) - 1, (int)
                        get(slot, APPENDED_CHECKSUM));
    }

    void beforeLogging(int slot, long journalEnd) {
        set(slot, LOGGED_AT, journalEnd + 1);
    }

    /** Whether a kill came after the slot's entry was appended, and before the slot was freed. */
    boolean isLogged(int slot, long journalEnd) {
        return get(slot, LOGGED_AT) != 0 && get(slot, LOGGED_AT) <= journalEnd;
    }

    void notLogged(int slot) {
        set(slot, LOGGED_AT, 0);
    }

    void free(int slot) {
        set(slot, KIND, 0);
    }

    private static int bank(long length) {
        return CHECKSUMS + (int) (length & 1) * Long.BYTES;
    }

    private long get(int slot, int offset) {
        return words.get((slot + 1) * SLOT_BYTES + offset);
    }

    private void set(int slot, int offset, long value) {
        words.set((slot + 1) * SLOT_BYTES + offset, value);
    }
}
