package vmpi.vprotocol.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.Archive;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DocumentHeader;

/** An archive as a folder of {@link Segment}s. Chronicle is loaded only when a queue is written or read. */
final class ChronicleArchive implements Archive {
    /** Whether this process has made a queue, so that the next takes no time. */
    private static volatile boolean chronicleLoaded;

    private final Path folder;
    private final SpareFiles spares;
    private final Set<ChronicleArchive> inUse;
    private Staging staging;
    private @Nullable DocumentWriter writer;
    private @Nullable Segment reading;
    private @Nullable StagedFile staged;
    private @Nullable QueueReader queue;
    private byte[] targetArray = {};
    private ByteBuffer target = ByteBuffer.wrap(targetArray);
    private List<Segment> listed = List.of();
    private int listedAtCount = -1;
    private int firstUnforced;

    /** It is among those {@code inUse} for as long as it may have a file open. */
    ChronicleArchive(Path folder, Staging staging, Set<ChronicleArchive> inUse) {
        this.inUse = inUse;
        this.folder = folder;
        this.staging = staging;
        this.spares = new SpareFiles(folder);
    }

    @Override
    public void startSegment(int number, long position, boolean isShort) {
        closeWriter();
        inUse.add(this);
        for (Segment leftover : Segment.list(folder)) {
            if (leftover.number() >= number) {
                leftover.delete();
            }
        }
        Segment segment = new Segment(folder, number, position);
        writer = switch (staging) {
            case NEVER -> new QueueWriter(segment);
            case WHILE_LOADING ->
                chronicleLoaded
                        ? new QueueWriter(segment)
                        : StagingWriter.start(segment, null).moveInBackground(() -> chronicleLoaded = true);
            case UNTIL_SETTLED -> StagingWriter.start(segment, isShort ? null : spares);
        };
    }

    @Override
    public void append(DocumentHeader header, DirectBuffer entries) {
        requireNonNull(writer).append(header, entries);
    }

    @Override
    @DontInline
    public int read(int oldest, int segments, long position, MutableDirectBuffer into, int maxLength) {
        if (segments != listedAtCount) {
            listed = Segment.list(folder);
            listedAtCount = segments;
        }
        long overridden = Long.MAX_VALUE;
        for (int i = listed.size() - 1; i >= 0; i--) {
            Segment segment = listed.get(i);
            if (segment.number() >= oldest && segment.number() < segments) {
                if (segment.start() <= position) {
                    return read(segment, position, into, (int) Math.min(maxLength, overridden - position));
                }
                overridden = Math.min(overridden, segment.start());
            }
        }
        throw new DamagedLogException("the segment of " + folder + " that holds byte " + position + " is missing");
    }

    @Override
    public void discard(int count, long from, long to, Runnable beforeEach) {
        List<Segment> segments = counted(count);
        long end = Long.MAX_VALUE;
        boolean trimmed = false;
        for (int i = segments.size() - 1; i >= 0; i--) {
            Segment segment = segments.get(i);
            if (segment.start() >= from && end <= to) {
                beforeEach.run();
                if (staging == Staging.UNTIL_SETTLED) {
                    spares.keep(segment);
                }
                segment.delete();
                trimmed = true;
            }
            end = Math.min(end, segment.start());
        }
        staging = trimmed && staging == Staging.WHILE_LOADING ? Staging.UNTIL_SETTLED : staging;
    }

    @Override
    public void force(int count, long from) {
        if (from == 0) {
            // The log is no longer being filled and emptied fast.
            spares.deleteAll();
        }
        try {
            List<Segment> segments = counted(count);
            int newest = firstUnforced;
            long overridden = Long.MAX_VALUE;
            for (int i = segments.size() - 1; i >= 0 && overridden > from; i--) {
                Segment segment = segments.get(i);
                // A kill can leave a folder without its file, as a segment is made or deleted.
                if (segment.number() >= firstUnforced && (forced(segment.staged()) || forced(segment.file()))) {
                    UninterruptibleFiles.force(segment.folder());
                    newest = Math.max(newest, segment.number());
                }
                overridden = from == 0 ? overridden : Math.min(overridden, segment.start());
            }
            firstUnforced = from == 0 ? newest : firstUnforced;
            // A journal that begins past 0 and has no entries has no folder yet.
            if (!segments.isEmpty()) {
                UninterruptibleFiles.force(folder);
            }
        } catch (IOException e) {
            throw Failures.ofWriting(folder, e);
        }
    }

    @Override
    public void settle() {
        spares.deleteAll();
        try {
            for (Segment segment : Segment.list(folder)) {
                StagedFile.settle(segment);
            }
        } catch (IOException e) {
            throw Failures.ofWriting(folder, e);
        }
    }

    @Override
    public void close() {
        closeWriter();
        closeReader();
        inUse.remove(this);
    }

    private List<Segment> counted(int count) {
        return Segment.list(folder).stream()
                .filter(segment -> segment.number() < count)
                .toList();
    }

    private int read(Segment segment, long position, MutableDirectBuffer into, int maxLength) {
        try {
            if (reading == null || reading.number() != segment.number()) {
                closeReader();
                inUse.add(this);
                staged = StagedFile.open(segment);
                reading = segment;
            }
            int length = staged == null ? 0 : staged.read(position, view(into, maxLength));
            return length > 0 ? length : queueOf(segment, position).read(position, view(into, maxLength));
        } catch (IOException e) {
            throw Failures.ofReading(segment.file(), e);
        }
    }

    /** A staged file that lacks a position may have been moved into the queue since it was opened. */
    private QueueReader queueOf(Segment segment, long position) throws IOException {
        if (queue == null) {
            if (staged != null && FileDisk.exists(segment.staged())) {
                throw new DamagedLogException(
                        segment.staged() + " is cut short or altered: it lacks byte " + position + " of the log");
            }
            closeReader();
            queue = new QueueReader(segment);
            reading = segment;
        }
        return queue;
    }

    /** {@code into} wraps an array. */
    private ByteBuffer view(MutableDirectBuffer into, int length) {
        if (targetArray != into.byteArray()) {
            targetArray = into.byteArray();
            target = ByteBuffer.wrap(targetArray);
        }
        return target.clear().limit(into.wrapAdjustment() + length).position(into.wrapAdjustment());
    }

    private static boolean forced(Path file) throws IOException {
        try {
            UninterruptibleFiles.force(file);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private void closeWriter() {
        if (writer != null) {
            writer.close();
            writer = null;
        }
    }

    private void closeReader() {
        if (staged != null) {
            staged.close();
        }
        if (queue != null) {
            queue.close();
        }
        reading = null;
        staged = null;
        queue = null;
    }
}
