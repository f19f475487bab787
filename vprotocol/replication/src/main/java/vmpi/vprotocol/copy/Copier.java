package vmpi.vprotocol.copy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.agrona.collections.IntArrayList;
import org.agrona.concurrent.AtomicBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Arrivals;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.Riders;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** Works out what a {@link Replica} lacks, and writes that as batches of {@link CopyStep}s. */
public final class Copier {
    private static final List<String> UNCHANGING = List.of(Item.CLASSES.fileName(), Item.SEED.fileName());

    /** Most ranks lack these, and the ledger says so at less cost than the disk. */
    private static final List<Item> RARE = List.of(Item.CLOCK_RUNS, Item.RIDERS);

    private final Disk disk;
    private final int rank;
    private final CheckpointStore store;
    private final List<JournalCopy> journals =
            CopyStep.JOURNALS.stream().map(JournalCopy::new).toList();
    private final List<ItemCopy> items =
            CopyStep.ITEMS.stream().map(ItemCopy::new).toList();
    private final BlobCopier blobs;
    private final ByteBuffer wordBytes = ByteBuffer.allocate(Riders.SLOT_BYTES);
    private LongPredicate wantedCheckpoints = sequence -> true;

    /** For a {@link Mirror}: null, or the payload log, of which a thorough batch has what lies from this position on. */
    private @Nullable JournalReader payloadsInPieces;

    private long piecesFrom = Long.MAX_VALUE;

    /** Reads what {@link Replica#describe} has written. */
    public Copier(Disk disk, int rank, LogLimits limits, DataInput description) throws IOException {
        this.disk = disk;
        this.rank = rank;
        this.store = new CheckpointStore(disk, rank, limits);
        for (JournalCopy journal : journals) {
            journal.held = description.readLong();
        }
        this.blobs = new BlobCopier(disk, rank, description);
    }

    /** Of the journals, only the undo log is copied. */
    public void leaveOutAllButUndo() {
        journals.forEach(copy -> copy.leftOut = copy.journal != Journal.UNDO);
    }

    /** Of the checkpoints only this one is copied, and of the payload log only what the others of its round need. The rank may be running. */
    public void leaveOutAllButRound(long checkpoint) {
        Snapshot saved = store.snapshot(checkpoint);
        wantedCheckpoints = sequence -> sequence == checkpoint;
        payloads().earliest = saved.inFlightFrom();
        payloads().latest = saved.now().payloads();
    }

    /** The payload log is copied only with checkpoints, as {@link SentPiece}s. */
    void leaveOutPayloads() {
        payloads().leftOut = true;
    }

    /** How many of the rank's checkpoints the replica lacks. */
    long countMissingCheckpoints() {
        return blobs.countMissing();
    }

    /** Has the next thorough batch bring the payload log from a position on; none of it if that lies beyond its end. */
    void addPayloads(JournalReader reader, long from) {
        payloadsInPieces = reader;
        piecesFrom = from;
    }

    /**
     * Takes note of the state that the next batch will bring the copy to. Nothing may write to the rank's logs meanwhile.
     *
     * @param peers how many the job has
     * @param thorough whether to include the checkpoints, and the items that seldom change
     * @return whether the replica lacks anything
     */
    public boolean cut(int peers, boolean thorough) {
        boolean changed = thorough;
        for (int i = 0; i < items.size(); i++) {
            ItemCopy item = items.get(i);
            if (thorough
                    || !(UNCHANGING.contains(item.name)
                            || (item.rare != null && !items.get(0).lists(item.rare)))) {
                changed |= item.cut(peers);
            }
        }
        for (int i = 0; i < journals.size(); i++) {
            changed |= journals.get(i).cut();
        }
        return changed;
    }

    /** Writes the batch. Clock readings and changes to files may be logged meanwhile, but nothing else. */
    public void write(DataOutput out, boolean thorough) throws IOException {
        for (int i = 0; i < journals.size(); i++) {
            journals.get(i).write(i, out);
        }
        if (thorough) {
            writeBlobs(out);
        }
        for (int i = items.size() - 1; i >= 0; i--) {
            items.get(i).write(i, out);
        }
        out.writeByte(CopyStep.COMMIT);
    }

    private void writeBlobs(DataOutput out) throws IOException {
        List<String> names = new ArrayList<>(BlobCopier.on(disk, rank));
        store.sequences().stream()
                .filter(sequence -> !wantedCheckpoints.test(sequence))
                .map(CheckpointStore::name)
                .forEach(names::remove);
        long trimmedTo = payloadsInPieces == null ? 0 : payloadsInPieces.gapEnd();
        if (payloadsInPieces != null) {
            blobs.writePayloads(payloadsInPieces, Math.max(trimmedTo, piecesFrom), out);
        }
        for (String name : names) {
            blobs.write(name, out);
        }
        blobs.writeRetained(names, trimmedTo, out);
    }

    private JournalCopy payloads() {
        return journals.get(CopyStep.JOURNALS.indexOf(Journal.PAYLOADS));
    }

    private final class JournalCopy {
        final Journal journal;

        @Nullable
        JournalReader reader;

        long held;
        long end = -1;
        long gapStart;
        long gapEnd;
        boolean changed;
        boolean leftOut;

        /** Bounds on what is copied. */
        long earliest;

        long latest = Long.MAX_VALUE;

        JournalCopy(Journal journal) {
            this.journal = journal;
        }

        boolean cut() {
            if (reader == null
                    && !leftOut
                    && items.get(0).hasJournal(journal)
                    && (journal != Journal.PAYLOADS || journal.exists(disk, rank))) {
                reader = journal.readRegardless(disk, rank);
            }
            changed = reader != null && (reader.end() != end || reader.gapEnd() != gapEnd);
            if (reader != null && changed) {
                gapEnd = Math.max(earliest, reader.gapEnd());
                gapStart = reader.gapStart();
                end = Math.min(latest, reader.end());
            }
            return changed;
        }

        void write(int index, DataOutput out) throws IOException {
            if (reader == null || !changed) {
                return;
            }
            if (journal == Journal.SETUP && held != end) {
                // This is the only journal that is ever rewritten from its start.
                held = 0;
                reader = journal.readRegardless(disk, rank);
            }
            out.writeByte(CopyStep.JOURNAL);
            out.writeByte(index);
            out.writeInt(reader.blockBytes());
            out.writeLong(end);
            out.writeLong(gapStart);
            out.writeLong(gapEnd);
            writeBytes(reader, held, Math.min(gapStart, gapEnd), out);
            writeBytes(reader, Math.max(held, gapEnd), end, out);
            held = end;
        }

        private void writeBytes(JournalReader source, long from, long to, DataOutput out) throws IOException {
            for (long position = from; position < to; ) {
                out.writeByte(CopyStep.BYTES);
                out.writeLong(position);
                try {
                    position += source.copy(position, to, out);
                } catch (DamagedLogException e) {
                    if (source.gapEnd() != gapEnd) {
                        throw new IOException("the log was trimmed as it was copied", e);
                    }
                    throw e;
                }
            }
        }
    }

    /** A mapped item, with its words as of the last cut. */
    private final class ItemCopy {
        final String name;
        final @Nullable Item rare;
        final IntArrayList changed = new IntArrayList();

        @Nullable
        AtomicBuffer source;

        @Nullable
        Ledger ledger;

        long[] words = {};
        boolean fresh = true;

        ItemCopy(String name) {
            this.name = name;
            this.rare = RARE.stream()
                    .filter(item -> item.fileName().equals(name))
                    .findAny()
                    .orElse(null);
        }

        boolean hasJournal(Journal journal) {
            Ledger found = ledger();
            return found != null && found.has(journal);
        }

        boolean lists(Item item) {
            Ledger found = ledger();
            return found != null && found.has(item);
        }

        private @Nullable Ledger ledger() {
            ledger = ledger == null && source != null ? Ledger.peek(disk, rank) : ledger;
            return ledger;
        }

        boolean cut(int peers) {
            source = source == null ? disk.peek(rank, name) : source;
            if (source != null) {
                int count = Math.min(usedBytes(peers), source.capacity()) / Long.BYTES;
                words = words.length < count ? Arrays.copyOf(words, count) : words;
                int slot = name.equals(Item.RIDERS.fileName()) ? Riders.SLOT_BYTES / Long.BYTES : 0;
                if (slot == 0) {
                    take(source, 0, count);
                }
                // A slot's first two words change whenever the rest does.
                for (int first = 0; slot > 0 && first < count; first += slot) {
                    if (take(source, first, first + 2)) {
                        take(source, first + 2, first + slot);
                    }
                }
            }
            return !changed.isEmpty();
        }

        private boolean take(AtomicBuffer item, int from, int to) {
            int before = changed.size();
            for (int i = from; i < to; i++) {
                long word = item.getLongVolatile(i * Long.BYTES);
                if (word != words[i]) {
                    words[i] = word;
                    changed.addInt(i);
                }
            }
            return changed.size() > before;
        }

        private int usedBytes(int peers) {
            if (name.equals(Ledger.NAME)) {
                return Ledger.bytesFor(peers);
            } else if (name.equals(Item.ARRIVALS.fileName())) {
                return Arrivals.bytesFor(peers);
            }
            return name.equals(Item.RIDERS.fileName()) ? Riders.bytesFor(peers) : Integer.MAX_VALUE;
        }

        /** The first word is the format, which says that an item is whole, and so goes last. */
        void write(int index, DataOutput out) throws IOException {
            if (source != null && !changed.isEmpty()) {
                out.writeByte(CopyStep.ITEM);
                out.writeByte(index);
                out.writeInt(source.capacity());
                out.writeBoolean(fresh);
                for (int end = changed.size(), start; end > 0; end = start) {
                    start = end - 1;
                    while (start > 0
                            && changed.getInt(start - 1) + 1 == changed.getInt(start)
                            && end - start < wordBytes.capacity() / Long.BYTES) {
                        start--;
                    }
                    writeWords(changed.getInt(start), end - start, out);
                }
                changed.clear();
                fresh = false;
            }
        }

        @SuppressWarnings("ByteBufferBackingArray")
        private void writeWords(int first, int count, DataOutput out) throws IOException {
            for (int i = 0; i < count; i++) {
                wordBytes.putLong(i * Long.BYTES, words[first + i]);
            }
            out.writeByte(CopyStep.WORDS);
            out.writeInt(first * Long.BYTES);
            out.writeInt(count * Long.BYTES);
            out.write(wordBytes.array(), 0, count * Long.BYTES);
        }
    }
}
