package vmpi.vprotocol.undo;

import java.util.Set;
import java.util.function.Supplier;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.UndoRecord;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/**
 * Changes a rank's {@link RankHistory} and its undo log together. When most of the log is no longer needed, it copies the
 * rest to the end and trims what came before. After a {@link DiskFullException} it must be opened anew.
 */
final class HistoryWriter {
    private static final byte[] NOTHING = {};
    private static final int SPARE_BLOCKS = 16;

    private final UndoSlots slots;
    private final JournalWriter journal;
    private final Supplier<JournalReader> readers;
    private final long spareBytes;
    private final UnsafeBuffer head = new UnsafeBuffer(new byte[UndoRecord.BYTES]);
    private final @Nullable BeforeImage[] inSlots = new BeforeImage[UndoSlots.COUNT];

    private RankHistory history;
    private int nextSlot;
    private long overheadBytes;

    /** {@code history} is what the log holds. */
    HistoryWriter(Disk disk, int rank, LogLimits limits, RankHistory history) {
        this.slots = UndoSlots.open(disk, rank);
        this.journal = Journal.UNDO.write(disk, rank, limits, new Quota(Long.MAX_VALUE));
        this.readers = () -> Journal.UNDO.readRegardless(disk, rank);
        this.spareBytes = (long) SPARE_BLOCKS * limits.geometry().blockBytes();
        this.history = history;

        history.all().filter(image -> image.slot != UndoSlots.NONE).forEach(image -> inSlots[image.slot] = image);
        try {
            append(UndoRecord.Kind.START, 0, NOTHING);
            emptySlots();
        } catch (DiskFullException e) {
            journal.close();
            throw e;
        }
    }

    RankHistory history() {
        return history;
    }

    void add(long interval, BeforeImage image) {
        append(new UndoRecord(UndoRecord.Kind.IMAGE, image.id, interval, image.timeNs, 0), Encoded.bytes(out -> {
            out.writeUTF(image.path);
            image.state.write(out);
        }));
        history.add(interval, image);
    }

    void addBytes(BeforeImage image, long offset, byte[] bytes, long timeNs) {
        long position = append(new UndoRecord(UndoRecord.Kind.BYTES, image.id, 0, timeNs, offset), bytes);
        history.add(image, new BeforeImage.Piece(offset, bytes.length, timeNs, position, null));
    }

    void addKept(BeforeImage image, KeptLink kept, long timeNs) {
        append(new UndoRecord(UndoRecord.Kind.KEPT, image.id, 0, timeNs, 0), Encoded.bytes(kept::write));
        history.add(image, new BeforeImage.Piece(0, kept.size(), timeNs, 0, kept));
    }

    /** Stores a before-image's tally. That takes no entry for the paths that were changed last. */
    void update(BeforeImage image) {
        if (image.slot != UndoSlots.NONE) {
            slots.store(image.slot, image.tally);
            return;
        }
        int slot = nextSlot;
        nextSlot = (nextSlot + 1) % UndoSlots.COUNT;
        empty(slot);
        slots.occupy(slot, image);
        inSlots[slot] = image;
        image.slot = slot;
    }

    void release(long mark) {
        emptySlots();
        append(UndoRecord.Kind.RELEASE, mark, NOTHING);
        history.release(mark);
    }

    /** The changes since a checkpoint have been undone. */
    void rewind(long mark) {
        append(UndoRecord.Kind.REWIND, mark, NOTHING);
        history.forget(mark, Long.MAX_VALUE);
    }

    /** Forgets the intervals that the slots say are lost. */
    void forgetLost() {
        emptySlots();
        history.forget(RankHistory.TOP, slots.lost() + 1);
    }

    /** Returns once the log would survive a power cut, provided that the rank's mapped items are forced too. */
    void makeDurable() {
        emptySlots();
        journal.makeDurable();
    }

    boolean isMostlyWaste() {
        return journal.end() - journal.gapEnd() > 2 * (history.savedBytes() + overheadBytes) + spareBytes;
    }

    /** Copies what is needed, but for some before-images, and trims the rest. The history then has new before-images. */
    void compact(Set<BeforeImage> unwanted) {
        makeDurable();
        RankHistory old = history;
        old.forget(unwanted);

        long start = append(UndoRecord.Kind.BEGIN_COPY, 0, NOTHING);
        history = new RankHistory();
        release(old.released);
        try (JournalReader reader = readers.get()) {
            // Each is dropped as it is copied, so that the heap never holds both histories.
            old.intervals.forEach((interval, images) -> images.values().removeIf(image -> {
                copy(interval, image, reader);
                return true;
            }));
        }
        append(UndoRecord.Kind.END_COPY, 0, NOTHING);
        journal.makeDurable();
        journal.trim(0, start);
        overheadBytes = journal.end() - start - history.savedBytes();
    }

    void close() {
        journal.close();
    }

    private void copy(long interval, BeforeImage old, JournalReader reader) {
        BeforeImage image = new BeforeImage(old.id, old.timeNs, old.path, old.state);
        add(interval, image);
        for (BeforeImage.Piece piece : old.pieces()) {
            if (piece.kept() == null) {
                addBytes(image, piece.offset(), HistoryReader.bytesOf(piece, reader), piece.timeNs());
            } else {
                addKept(image, piece.kept(), piece.timeNs());
            }
        }
        image.tally.then(old.tally);
        appendTally(image);
    }

    private void emptySlots() {
        for (int slot = 0; slot < UndoSlots.COUNT; slot++) {
            empty(slot);
        }
    }

    private void empty(int slot) {
        BeforeImage image = inSlots[slot];
        if (image != null) {
            appendTally(image);
            image.slot = UndoSlots.NONE;
            inSlots[slot] = null;
        }
        slots.free(slot);
    }

    private void appendTally(BeforeImage image) {
        byte[] body = new byte[PathTally.WORDS * Long.BYTES];
        image.tally.store(new UnsafeBuffer(body), 0);
        append(new UndoRecord(UndoRecord.Kind.TALLY, image.id, 0, 0, 0), body);
    }

    private long append(UndoRecord.Kind kind, long interval, byte[] body) {
        return append(new UndoRecord(kind, 0, interval, 0, 0), body);
    }

    private long append(UndoRecord entry, byte[] body) {
        long position = journal.append(entry.encode(head), Region.of(body));
        slots.setJournalEnd(journal.end());
        return position;
    }
}
