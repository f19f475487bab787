package vmpi.vprotocol.copy;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.agrona.collections.LongArrayList;
import org.agrona.concurrent.AtomicBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.Geometry;
import vmpi.vprotocol.store.JournalCopyWriter;
import vmpi.vprotocol.store.Quota;
import vmpi.vprotocol.store.Words;

/** Applies a {@link Copier}'s batches to a disk. Nobody reads the copy until this has been closed. */
public final class Replica implements AutoCloseable {
    private static final int LARGEST_ITEM = 8 << 20;
    private static final int CLEAR = -1;

    private final Disk disk;
    private final int rank;
    private final LogLimits limits;

    private final byte[] piece = new byte[CopyStep.LONGEST_PIECE];
    private final ByteBuffer pieceWords = ByteBuffer.wrap(piece);
    private final @Nullable JournalCopyWriter[] writers = new JournalCopyWriter[CopyStep.JOURNALS.size()];
    private final @Nullable AtomicBuffer[] items = new AtomicBuffer[CopyStep.ITEMS.size()];

    /** What waits for the commit: four longs for each journal, and three for each word. */
    private final LongArrayList extents = new LongArrayList();

    private final LongArrayList words = new LongArrayList();
    private final List<Blob.Writer> blobs = new ArrayList<>();
    private @Nullable Set<String> retained;
    private int journal;
    private int item;

    public Replica(Disk disk, int rank, LogLimits limits) {
        this.disk = disk;
        this.rank = rank;
        this.limits = limits;
    }

    /** Says what it holds: where each journal ends, and which blobs exist. */
    public void describe(DataOutput out) throws IOException {
        for (Journal each : CopyStep.JOURNALS) {
            out.writeLong(
                    each.exists(disk, rank) ? each.readRegardless(disk, rank).end() : 0);
        }
        List<String> names = BlobCopier.on(disk, rank);
        out.writeInt(names.size());
        for (String name : names) {
            out.writeUTF(name);
        }
    }

    /** Applies one batch. If that throws, the copy is as it was before, and this must be closed. */
    public void apply(DataInput in) throws IOException {
        for (int step; (step = in.readByte()) != CopyStep.COMMIT; ) {
            switch (step) {
                case CopyStep.JOURNAL -> beginJournal(in);
                case CopyStep.BYTES -> begun(writers[journal]).append(readPosition(in), piece, readPiece(in));
                case CopyStep.BLOB -> blobs.add(disk.create(rank, readName(in)));
                case CopyStep.PIECE ->
                    begun(blobs.isEmpty() ? null : blobs.get(blobs.size() - 1))
                            .write(ByteBuffer.wrap(piece, 0, readPiece(in)));
                case CopyStep.RETAIN -> retained = readNames(in);
                case CopyStep.ITEM -> beginItem(in);
                case CopyStep.WORDS -> stageWords(in);
                default -> throw new IOException("a batch with the unknown step " + step);
            }
        }
        commit();
    }

    @Override
    public void close() {
        blobs.forEach(Blob.Writer::close);
    }

    private void beginJournal(DataInput in) throws IOException {
        journal = bounded(in.readByte(), writers.length - 1);
        int blockBytes = bounded(in.readInt(), Geometry.LARGEST_BLOCK);
        if (blockBytes < Geometry.SMALLEST_BLOCK) {
            throw new IOException("a batch with blocks of " + blockBytes + " bytes");
        }
        if (writers[journal] == null) {

            writers[journal] = new JournalCopyWriter(CopyStep.JOURNALS
                    .get(journal)
                    .write(disk, rank, limits.withBlocksOf(blockBytes), new Quota(Long.MAX_VALUE)));
        }
        extents.addLong(journal);
        for (int i = 0; i < 3; i++) {
            extents.addLong(readPosition(in));
        }
    }

    private void beginItem(DataInput in) throws IOException {
        item = bounded(in.readByte(), items.length - 1);
        int size = bounded(in.readInt(), LARGEST_ITEM);
        if (items[item] == null) {
            items[item] = disk.map(rank, CopyStep.ITEMS.get(item), size);
        }
        if (in.readBoolean()) {
            stage(CLEAR, 0);
        }
    }

    private void stage(int offset, long word) {
        words.addLong(item);
        words.addLong(offset);
        words.addLong(word);
    }

    private void commit() {
        if (retained != null) {
            for (Blob.Writer blob : blobs) {
                blob.commit();
                blob.close();
            }
            blobs.clear();
        }
        for (int i = 0; i < extents.size(); i += 4) {
            requireNonNull(writers[(int) extents.getLong(i)])
                    .commit(extents.getLong(i + 1), extents.getLong(i + 2), extents.getLong(i + 3));
        }
        for (int i = 0; i < words.size(); i += 3) {
            AtomicBuffer target = requireNonNull(items[(int) words.getLong(i)]);
            if (words.getLong(i + 1) == CLEAR) {
                target.setMemory(0, target.capacity(), (byte) 0);
            } else {
                target.putLongRelease((int) words.getLong(i + 1), words.getLong(i + 2));
            }
        }
        Set<String> kept = retained;
        if (kept != null) {
            BlobCopier.on(disk, rank).stream()
                    .filter(name -> !kept.contains(name))
                    .forEach(name -> disk.delete(rank, name));
        }
        extents.clear();
        words.clear();
        retained = null;
    }

    /** The first word of an item says that it is whole, and so goes last. */
    private void stageWords(DataInput in) throws IOException {
        int offset = in.readInt();
        int length = readPiece(in);
        if ((offset | length) % Long.BYTES != 0) {
            throw new IOException("a batch with " + length + " bytes of words at byte " + offset);
        }
        bounded(offset, begun(items[item]).capacity() - length);
        for (int at = length - Long.BYTES; at >= 0; at -= Long.BYTES) {
            stage(offset + at, pieceWords.getLong(at));
        }
    }

    private static long readPosition(DataInput in) throws IOException {
        long position = in.readLong();
        if (position < 0 || position >= Words.LIMIT) {
            throw new IOException("a batch with the position " + position);
        }
        return position;
    }

    private static <T> T begun(@Nullable T target) throws IOException {
        if (target == null) {
            throw new IOException("a batch whose steps are out of order");
        }
        return target;
    }

    private int readPiece(DataInput in) throws IOException {
        int length = bounded(in.readInt(), piece.length);
        in.readFully(piece, 0, length);
        return length;
    }

    private static Set<String> readNames(DataInput in) throws IOException {
        Set<String> names = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            names.add(readName(in));
        }
        return names;
    }

    private static String readName(DataInput in) throws IOException {
        String name = in.readUTF();
        if (!CopyStep.BLOB_NAME.matcher(name).matches()) {
            throw new IOException("a batch with a blob of no known kind");
        }
        return name;
    }

    private static int bounded(int value, int max) throws IOException {
        if (value < 0 || value > max) {
            throw new IOException("a batch with " + value + " in place of 0 to " + max);
        }
        return value;
    }
}
