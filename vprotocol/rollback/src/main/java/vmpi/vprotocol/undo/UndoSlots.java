package vmpi.vprotocol.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.agrona.concurrent.AtomicBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.Words;

/**
 * The mapped part of the undo log, which needs no entry and no room on the disk to change. A tally in a slot is newer
 * than any in the journal.
 *
 * <pre>
 *   0  format version
 *   8  how long the journal is at least
 *  16  the newest interval that cannot be undone; 0 if all can
 *  24  length of the reason for that, whose UTF-8 text is at 48
 *  32  1 if paths may have been changed whose images have not been forced to disk
 *  40  when the host came back from a power cut, which may have torn the log; 0 if there has been none
 * 512  16 slots: the before-image, or 0, and then its {@link PathTally}
 * </pre>
 */
final class UndoSlots {
    static final int NONE = -1;
    static final int COUNT = 16;

    private static final int FORMAT = 1;
    private static final int VERSION = 0;
    private static final int JOURNAL_END = 8;
    private static final int LOST = 16;
    private static final int REASON_LENGTH = 24;
    private static final int UNFORCED = 32;
    private static final int POWER_CUT = 40;
    private static final int REASON = 48;
    private static final int FIRST_SLOT = 512;
    private static final int SLOT_BYTES = (1 + PathTally.WORDS) * Long.BYTES;
    private static final int BYTES = FIRST_SLOT + COUNT * SLOT_BYTES;

    private final AtomicBuffer buffer;
    private final Words words;

    private UndoSlots(AtomicBuffer buffer, int rank) {
        this.buffer = buffer;
        this.words = new Words(buffer, "rank " + rank + "'s " + Item.UNDO_SLOTS.fileName());
    }

    /** Opens a running rank's, or makes them. */
    static UndoSlots open(RankLog log) {
        log.item(Item.UNDO_SLOTS, BYTES, FORMAT, words -> {});
        return open(log.disk(), log.rank());
    }

    /** Opens existing ones for writing. */
    static UndoSlots open(Disk disk, int rank) {
        return new UndoSlots(disk.map(rank, Item.UNDO_SLOTS.fileName(), BYTES), rank);
    }

    /** Makes them for a rank that is not running. */
    static UndoSlots create(Disk disk, int rank) {
        UndoSlots slots = open(disk, rank);
        slots.words.set(VERSION, FORMAT);
        return slots;
    }

    /** Opens them for reading; null if the rank has not made them. */
    static @Nullable UndoSlots peek(Disk disk, int rank) {
        AtomicBuffer buffer = disk.peek(rank, Item.UNDO_SLOTS.fileName());
        UndoSlots slots = buffer == null ? null : new UndoSlots(buffer, rank);
        if (slots == null || !slots.words.hasVersion(VERSION, FORMAT)) {
            return null;
        }
        if (slots.buffer.capacity() != BYTES) {
            throw new DamagedLogException("rank " + rank + "'s " + Item.UNDO_SLOTS.fileName() + " has the wrong size");
        }
        return slots;
    }

    long journalEnd() {
        return words.get(JOURNAL_END);
    }

    void setJournalEnd(long end) {
        words.set(JOURNAL_END, end);
    }

    long lost() {
        return buffer.getLongVolatile(LOST);
    }

    String reason() {
        byte[] text = new byte[(int) Math.min(words.get(REASON_LENGTH), FIRST_SLOT - REASON)];
        buffer.getBytes(REASON, text);
        return new String(text, UTF_8);
    }

    void setLost(long interval, String reason) {
        byte[] text = reason.getBytes(UTF_8);
        int length = Math.min(text.length, FIRST_SLOT - REASON);
        buffer.putBytes(REASON, text, 0, length);
        words.set(REASON_LENGTH, length);
        buffer.putLongRelease(LOST, interval);
    }

    boolean isUnforced() {
        return words.get(UNFORCED) != 0;
    }

    void setUnforced(boolean unforced) {
        words.set(UNFORCED, unforced ? 1 : 0);
    }

    long powerBackNs() {
        return buffer.getLongVolatile(POWER_CUT);
    }

    void setPowerBackNs(long timeNs) {
        buffer.putLongRelease(POWER_CUT, timeNs);
    }

    /** The before-image whose tally is in a slot; 0 if it is free. */
    long image(int slot) {
        return buffer.getLongVolatile(offset(slot));
    }

    void load(int slot, PathTally into) {
        into.load(buffer, offset(slot) + Long.BYTES);
    }

    void store(int slot, PathTally tally) {
        tally.store(buffer, offset(slot) + Long.BYTES);
    }

    /** The slot must be free. */
    void occupy(int slot, BeforeImage image) {
        store(slot, image.tally);
        buffer.putLongRelease(offset(slot), image.id);
    }

    void free(int slot) {
        buffer.putLongRelease(offset(slot), 0);
    }

    private static int offset(int slot) {
        return FIRST_SLOT + slot * SLOT_BYTES;
    }
}
