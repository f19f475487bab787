package vmpi.vprotocol.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import vmpi.error.SurroundingsException;
import vmpi.mca.Units;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * Takes one rank's before-images, interval by interval, and keeps them within their limits. Past a limit, or on a
 * failure, it gives up whole intervals, oldest first, and stores the reason. Paths have no symbolic links in them. One
 * thread at a time calls it.
 */
final class BeforeImages {
    /** Something that may fail to save what is needed. */
    interface Step {
        void run() throws IOException;
    }

    private static final long LEAST_BOUND_BYTES = 256 << 20;

    /** The history shares the heap with the program, and takes at most an eighth of it for paths and another for pieces. */
    private static final long HEAP_SHARE_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final int BYTES_PER_IMAGE = 480;
    private static final int BYTES_PER_PIECE = 96;
    private static final long MOST_IMAGES = Math.min(200_000, HEAP_SHARE_BYTES / BYTES_PER_IMAGE);
    private static final long MOST_PIECES = Math.min(1_000_000, HEAP_SHARE_BYTES / BYTES_PER_PIECE);
    private static final int LONGEST_PIECE = 1 << 20;

    /** This many before-images of scratch files are kept, in case another rank has one of the same file. */
    private static final int RECENT_SCRATCH_FILES = 1024;

    private final RankLog log;
    private final LongSupplier epochNs;
    private final Path jobFolder;
    private final KeptFiles keptFiles;
    private final UndoSlots slots;
    private final WriteAhead writeAhead;
    private final UndoSender sender;
    private final long boundBytes;
    private @Nullable HistoryWriter writer;
    private long interval;
    private long lastStampNs;
    private boolean lost;
    private int version;
    private volatile boolean flagIsDue;

    BeforeImages(RankLog log, LongSupplier epochNs, Path jobFolder) {
        this.log = log;
        this.epochNs = epochNs;
        this.jobFolder = jobFolder;
        this.keptFiles = log.supervisor()
                .gatherFolder()
                .map(KeptFiles::inGatherFolder)
                .orElseGet(() -> new KeptFiles(jobFolder));
        this.slots = UndoSlots.open(log);
        this.sender = new UndoSender(log, slots);
        this.writeAhead = new WriteAhead(slots, () -> log.disk().force(log.rank()), epochNs);
        this.boundBytes = Math.max(LEAST_BOUND_BYTES, log.limits().quotaBytes() / 2);
        this.lastStampNs = slots.lost();
        this.interval = stamp();
    }

    /** The current time, raised if need be so that no two calls return the same. */
    long stamp() {
        lastStampNs = Math.max(lastStampNs + 1, epochNs.getAsLong());
        return lastStampNs;
    }

    /** Whether the current interval can still be undone. */
    boolean isRecording() {
        return !lost;
    }

    /** Changes whenever the before-images that have been handed out go out of date. */
    int version() {
        return version;
    }

    UndoSender sender() {
        return sender;
    }

    KeptFiles keptFiles() {
        return keptFiles;
    }

    /** Runs a step that prepares a change to a path, unless the interval has been given up. A failure gives it up. */
    void attempt(Path path, Step step) {
        try {
            if (!lost) {
                tidy(path);
            }
            if (!lost) {
                step.run();
            }
        } catch (IOException | DiskFullException | DamagedLogException | SurroundingsException e) {
            onFailure(path, e);
        }
    }

    /** As {@link #attempt}, for a step that concerns the whole log. */
    void attemptOnLog(Runnable step) {
        try {
            if (!lost) {
                step.run();
            }
        } catch (DiskFullException | DamagedLogException | SurroundingsException e) {
            dropWriter();
            lose("its undo log could not be written (" + FailureText.of(e) + ")");
        }
    }

    /** Any thread may ask, with no lock. */
    boolean flagIsDue() {
        return flagIsDue;
    }

    /** It goes up for an interval that has been given up too, whose log may never have been opened. */
    void raiseFlag() {
        try {
            ChangedFlag.raise(jobFolder, log.rank());
        } catch (DiskFullException e) {
            lose("its undo log could not be written (" + FailureText.of(e) + ")");
        }
        flagIsDue = false;
    }

    void onFailure(Path path, Exception failure) {
        dropWriter();
        lose("what was at " + path + " could not be saved (" + FailureText.of(failure) + ")");
    }

    /** Gives up the current interval, and with it all earlier ones. */
    void lose(String reason) {
        if (!lost) {
            lost = true;
            flagIsDue = true;
            slots.setLost(interval, reason);
            writeAhead.onLoss();
            sender.onEntry();
        }
    }

    /** Begins the next interval, and returns it. */
    long beginInterval(long notBeforeNs) {
        lastStampNs = Math.max(lastStampNs, notBeforeNs);
        interval = stamp();
        lost = false;
        version++;
        return interval;
    }

    boolean hasEverChangedFiles() {
        return slots.journalEnd() > 0;
    }

    RankHistory history() {
        return writer().history();
    }

    /** The path's before-image in the current interval, if there is one. */
    @Nullable
    BeforeImage find(Path path) {
        return hasEverChangedFiles() ? history().find(interval, path.toString()) : null;
    }

    /** The path's before-image in the current interval, which is taken now if there is none. */
    BeforeImage image(Path path) throws IOException {
        BeforeImage image = find(path);
        if (image == null) {
            HistoryWriter opened = writer();
            long id = stamp();
            PathState state = PathState.of(path);
            image = new BeforeImage(id, stamp(), path.toString(), state);

            opened.add(interval, image);
            sender.onEntry();
            writeAhead.onEntry();
        }
        return image;
    }

    /** Stores the before-image's tally. This is the last step before the change itself. */
    void update(BeforeImage image) {
        writer().update(image);
        writeAhead.beforeChange();
    }

    /** Saves those of a file's bytes that the before-image lacks. */
    void save(BeforeImage image, FileChannel file, long from, long to) throws IOException {
        List<Ranges.Range> unsaved = image.unsaved(from, to);
        long bytes = unsaved.stream().mapToLong(Ranges.Range::length).sum();
        makeRoom(image.path, bytes);
        for (Ranges.Range range : lost ? List.<Ranges.Range>of() : unsaved) {
            for (long at = range.from(); at < range.to(); at += LONGEST_PIECE) {
                byte[] piece = readAsFarAsItGoes(file, at, (int) Math.min(LONGEST_PIECE, range.to() - at));
                if (piece.length == 0) {
                    // Another rank has cut the file, and has saved this part.
                    return;
                }
                beforeSaving(image);
                writer().addBytes(image, at, piece, stamp());
            }
        }
    }

    /** A name for a new hard link. */
    String linkName() {
        return linkOwner() + stamp();
    }

    void save(BeforeImage image, KeptLink kept) {
        beforeSaving(image);
        writer().addKept(image, kept, stamp());
        update(image);
    }

    /** Returns the paths that have been changed since a time, once the log would survive a power cut. */
    List<String> makeDurable(long changedSinceNs) {
        writer().makeDurable();
        writeAhead.forceAll();
        sender.onEntry();
        sender.sendIfDue();
        return history()
                .all()
                .filter(image -> image.tally.lastNs >= changedSinceNs)
                .map(image -> image.path)
                .toList();
    }

    void release(long mark) {
        try {
            writer().release(mark);
            if (slots.lost() == 0 && history().linkedBytesBefore(mark) > boundBytes) {
                slots.setLost(mark - 1, "the files that it had deleted or replaced did not fit" + describeBound());
            }
            if (slots.lost() != 0 && history().intervals.lowerKey(mark) != null) {
                slots.setLost(Math.max(slots.lost(), mark - 1), slots.reason());
                writer().forgetLost();
            }
            if (writer().isMostlyWaste()) {
                writer().compact(oldScratchFiles());
            }
            removeUnneededLinks();
        } catch (IOException | DiskFullException | DamagedLogException | SurroundingsException e) {
            // The next checkpoint's release catches up.
            dropWriter();
        }
        version++;
    }

    /** Whether {@link #attempt} has housekeeping to do. */
    boolean isUntidy() {
        return writer != null
                && (writer.isMostlyWaste()
                        || writer.history().images() > MOST_IMAGES
                        || writer.history().pieces() > MOST_PIECES);
    }

    private void beforeSaving(BeforeImage image) {
        sender.onEntry();
        if (image.pieces().isEmpty()) {
            writeAhead.onEntry();
        }
    }

    private void tidy(Path path) {
        if (isUntidy()) {
            if (writer().isMostlyWaste() || history().images() > MOST_IMAGES) {
                writer().compact(oldScratchFiles());
            }
            while (!lost
                    && (history().images() > MOST_IMAGES * 9 / 10 || history().pieces() > MOST_PIECES)) {
                loseOldest("the undo log was full at " + path + ", with "
                        + history().images() + " paths and " + history().pieces() + " pieces of them");
            }
            version++;
        }
    }

    private void makeRoom(String path, long bytes) {
        while (!lost && history().savedBytes() + bytes > boundBytes) {
            loseOldest("the old contents of " + path + " did not fit" + describeBound());
        }
    }

    private String describeBound() {
        return " into the undo log, which holds up to " + Units.bytes(boundBytes) + " (half of mpi.vprotocol.max.size)";
    }

    private void loseOldest(String reason) {
        long oldest = history().intervals.firstKey();
        if (oldest < interval) {
            slots.setLost(oldest, reason);
        } else {
            lose(reason);
        }
        writer().forgetLost();
    }

    /** Those that the rank has made and removed again within an interval. */
    private Set<BeforeImage> oldScratchFiles() {
        return history()
                .all()
                .filter(image -> !image.state.exists() && image.tally.has(PathTally.REMOVED))
                .sorted(Comparator.comparingLong(image -> -image.tally.lastNs))
                .skip(RECENT_SCRATCH_FILES)
                .filter(image -> Files.notExists(jobFolder.getFileSystem().getPath(image.path), NOFOLLOW_LINKS))
                .collect(Collectors.toSet());
    }

    /** Logs that a restart has set aside may name links that this one does not. */
    private void removeUnneededLinks() throws IOException {
        if (!RedoFiles.existIn(jobFolder)) {
            Set<String> needed = new HashSet<>();
            history().all().flatMap(image -> image.pieces().stream()).forEach(piece -> {
                if (piece.kept() != null) {
                    needed.add(piece.kept().name());
                }
            });
            keptFiles.removeAllBut(linkOwner(), needed);
        }
    }

    private String linkOwner() {
        return "rank-" + log.rank() + "-";
    }

    /** The journal is made on first use, so that a rank which changes no file has none. */
    private HistoryWriter writer() {
        if (writer == null) {
            RankHistory history = HistoryReader.read(log.disk(), log.rank(), slots);

            writer = new HistoryWriter(log.disk(), log.rank(), log.limits(), history);
            flagIsDue = true;
            log.changesFiles();
            // The clock of another host may have been ahead.
            history.all().forEach(image -> lastStampNs = Math.max(lastStampNs, image.timeNs));
            interval = Math.max(interval, history.intervals.isEmpty() ? 0 : history.intervals.lastKey());
            version++;
        }
        return writer;
    }

    private void dropWriter() {
        if (writer != null) {
            writer.close();
            writer = null;
        }
    }

    private static byte[] readAsFarAsItGoes(FileChannel file, long offset, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        boolean more = true;
        while (more && bytes.hasRemaining()) {
            more = file.read(bytes, offset + bytes.position()) > 0;
        }
        return bytes.hasRemaining() ? Arrays.copyOf(bytes.array(), bytes.position()) : bytes.array();
    }
}
