package vmpi.vprotocol.checkpoint;

import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Checkpointer;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;

/** One rank's checkpoints, which are numbered from 1. Each is a {@link Snapshot}, the payloads of its saved messages, and the upper layers' bytes. */
public final class CheckpointStore {
    private static final String PREFIX = "checkpoint-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "\\d{1,18}");

    private final Disk disk;
    private final int rank;
    private final int frameBytes;
    private @Nullable Frames frames;

    public CheckpointStore(Disk disk, int rank, LogLimits limits) {
        this.disk = disk;
        this.rank = rank;
        this.frameBytes = limits.geometry().blockBytes();
    }

    public static String name(long sequence) {
        return PREFIX + sequence;
    }

    /** The numbers of those that exist, whole or not, newest first. */
    public List<Long> sequences() {
        return disk.list(rank).stream()
                .filter(name -> NAME.matcher(name).matches())
                .map(name -> Long.valueOf(name.substring(PREFIX.length())))
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    /** The highest number; 0 if there is none. */
    public long newest() {
        return sequences().stream().findFirst().orElse(0L);
    }

    public long size(long sequence) {
        try (Blob.Reader blob = disk.open(rank, name(sequence))) {
            return blob.size();
        }
    }

    /** Reads all of a checkpoint, and returns its snapshot unless it throws {@link DamagedLogException}. */
    public Snapshot verify(long sequence) {
        return read(sequence, (snapshot, rest) -> rest.skipToEnd());
    }

    /** Reads only the beginning of a checkpoint. */
    public Snapshot snapshot(long sequence) {
        return read(sequence, (snapshot, rest) -> {});
    }

    /** Hands the upper layers' bytes to {@code reader}. */
    public void restore(long sequence, Consumer<Checkpointer.Source> reader) {
        read(sequence, (snapshot, rest) -> {
            rest.seek(rest.offset()
                    + snapshot.host().saved().stream()
                            .mapToLong(message -> message.length)
                            .sum());
            reader.accept(rest);
        });
    }

    /** Opens a checkpoint for its saved messages. It must be closed before the checkpoint is deleted. */
    public SavedPayloads payloads(long sequence) {
        Blob.Reader blob = disk.open(rank, name(sequence));
        try {
            return new SavedPayloads(blob, new Frames(frameBytes), sequence);
        } catch (DamagedLogException e) {
            blob.close();
            throw e;
        }
    }

    /** Returns once the checkpoint is on disk. {@code writer} begins with the saved payloads. If this throws, it does not exist. */
    public void write(Snapshot snapshot, Consumer<Checkpointer.Sink> writer) {
        write(snapshot, writer, blob -> {});
    }

    /** Does not wait for the disk, so a power cut may damage the checkpoint until {@link #forceAll} has returned. */
    public void writeUnforced(Snapshot snapshot, Consumer<Checkpointer.Sink> writer) {
        write(snapshot, writer, Blob.Writer::forceLater);
    }

    public void forceAll() {
        sequences().forEach(sequence -> disk.forceBlob(rank, name(sequence)));
    }

    private void write(Snapshot snapshot, Consumer<Checkpointer.Sink> writer, Consumer<Blob.Writer> preparation) {
        try (Blob.Writer blob = disk.create(rank, name(snapshot.sequence()))) {
            preparation.accept(blob);
            frames().write(blob, snapshot.sequence(), out -> {
                snapshot.write(out);
                writer.accept(out);
            });
        }
    }

    public void deleteIf(LongPredicate unwanted) {
        for (long sequence : sequences()) {
            if (unwanted.test(sequence)) {
                disk.delete(rank, name(sequence));
            }
        }
    }

    private Snapshot read(long sequence, BiConsumer<Snapshot, Frames.Input> rest) {
        try (Blob.Reader blob = disk.open(rank, name(sequence))) {
            Frames.Input in = frames().read(blob, sequence);
            Snapshot snapshot = Snapshot.read(in);
            rest.accept(snapshot, in);
            return snapshot;
        } catch (DamagedLogException e) {
            throw new DamagedLogException(
                    "rank " + rank + "'s checkpoint " + sequence + " is damaged: " + e.getMessage(), e);
        }
    }

    private Frames frames() {
        if (frames == null) {
            frames = new Frames(frameBytes);
        }
        return frames;
    }
}
