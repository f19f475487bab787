package vmpi.vprotocol.capture.files;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The program's files in its checkpoints. A restored rank has the files that its set-up opened, and each is put where it
 * was at the save. The state is a count, and for each file that was open a {@link SavedFile} and its writers' counters.
 */
final class FileCheckpoints implements FileState {
    private static final long PATIENCE_US = TimeUnit.SECONDS.toMicros(10);
    private static final long OPERATION_PATIENCE_MS = 1000;

    /** A file that was open when the set-up ended, and how far it had been read. */
    private record Early(OpenFile file, long position, long readingState) {}

    private final Recorder recorder;
    private final OpenFiles open;
    private final StampedLock operations;
    private final Buffers buffers;
    private List<Early> early = List.of();

    /** The files that were opened between the set-up and the first call that may save, as a restored rank does again. */
    private @Nullable List<OpenFile> openAtFirstCall;

    private long setUpEnd;
    private long changesLeft;
    private long changesLeftSinceUs;

    FileCheckpoints(Recorder recorder, OpenFiles open, StampedLock operations, Buffers buffers) {
        this.recorder = recorder;
        this.open = open;
        this.operations = operations;
        this.buffers = buffers;
    }

    @Override
    public void onInit() {
        recorder.onInit();
    }

    @Override
    public void onOtherThreads() {
        recorder.onOtherThreads();
    }

    @Override
    public void onCaughtUp() {
        recorder.onCaughtUp();
    }

    @Override
    public void endSetUp() {
        Optional<String> unused = buffers.flush();
        OwnWork.Mode before = OwnWork.begin();
        try {
            List<OpenFile> files = open.list();
            files.forEach(OpenFile::finishReading);
            early = files.stream()
                    .filter(file -> file.isLogged() || file.contents.isDeleted())
                    .sorted(Comparator.comparing(file -> !file.mode().writes()))
                    .map(file -> new Early(file, file.position(), buffers.readingState(file)))
                    .toList();
            files.forEach(OpenFile::wasSought);
            open.onSetUpEnd();
            setUpEnd = markSetUpEnd();
        } finally {
            OwnWork.end(before);
        }
    }

    @Override
    public void onSaveCall() {
        buffers.flushOutput();
        if (openAtFirstCall == null) {
            openAtFirstCall = open.list();
        }
    }

    @Override
    public long end() {
        return recorder.log.end();
    }

    @Override
    public long unforcedBytes() {
        return recorder.unforcedBytes.get();
    }

    @Override
    public boolean allowsRestart() {
        // A mapped file may change at any time, so an undo could not restore it to this moment.
        return !open.hasMappedForWriting();
    }

    @Override
    public Optional<Snapshot.Files> save(Consumer<String> refusals) {
        Optional<String> obstacle = buffers.flush();
        OwnWork.Mode before = OwnWork.begin();
        long locked = 0;
        try {
            locked = obstacle.isEmpty() ? lockOutOperations() : 0;
            obstacle = obstacle.or(this::obstacle);
            obstacle.ifPresent(refusals);
            return obstacle.isEmpty() && locked != 0 && hasRepeatedAll()
                    ? Optional.of(capture(open.list().stream()
                            .filter(file -> file.isLogged() && file.mode().writes())
                            .toList()))
                    : Optional.empty();
        } finally {
            if (locked != 0) {
                operations.unlockWrite(locked);
            }
            OwnWork.end(before);
        }
    }

    @Override
    public boolean isAhead() {
        FileHistory history = recorder.history();
        return history != null && !history.isUsedUp();
    }

    @Override
    public void onImages() {
        open.onSetUpEnd();
    }

    @Override
    public Optional<Snapshot.Files> saveForImage() {
        FileHistory history = recorder.history();
        if (history != null && history.changesLeft() > 0) {
            return Optional.empty();
        }
        open.list().forEach(OpenFile::finishReading);
        return Optional.of(capture(List.of()));
    }

    @Override
    public void restore(Snapshot.Files saved) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            if (saved.log().end() > recorder.log.end()) {
                throw new DamagedLogException(
                        "rank " + recorder.rankLog.rank() + "'s file log is older than its checkpoint");
            }
            // A checkpoint of format 1 has no state.
            if (saved.log().state().length > 0) {
                restoreOpenFiles(
                        new DataInputStream(new ByteArrayInputStream(saved.log().state())));
                setUpEnd = saved.setUp();
            }
            recorder.jumpTo(Math.max(setUpEnd, saved.log().neededFrom()));
            recorder.undo.restored(saved.undo());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OwnWork.end(before);
        }
    }

    @Override
    public void release(Snapshot.Files oldest) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            recorder.log.trim(setUpEnd, oldest.log().neededFrom());
            recorder.undo.release(oldest.undo());
        } finally {
            OwnWork.end(before);
        }
    }

    private long markSetUpEnd() {
        FileHistory history = recorder.history();
        if (history != null && history.setUpEnd() >= 0) {
            return history.setUpEnd();
        } else if (recorder.offline || (recorder.rankLog.ledger().takesCheckpoints() && !recorder.lacksFileLog())) {
            // The first time, there was no file log yet.
            return 0;
        }
        if (recorder.log.cut() > 0) {
            recorder.log.append(new FileRecord(Kind.SET_UP_END, 0, 0), null, FileLog.NO_SLOT);
        }
        return recorder.log.end();
    }

    private long lockOutOperations() {
        boolean interrupted = Thread.interrupted();
        try {
            return operations.tryWriteLock(OPERATION_PATIENCE_MS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
            return 0;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Another thread may lag behind the one that calls MPI, so this waits for it. If it makes no progress, it has
     * diverged.
     */
    private boolean hasRepeatedAll() {
        FileHistory history = recorder.history();
        long left = history == null ? 0 : history.changesLeft();
        if (left != changesLeft) {
            changesLeft = left;
            changesLeftSinceUs = recorder.nowUs();
        } else if (left > 0 && recorder.nowUs() - changesLeftSinceUs > PATIENCE_US) {
            throw recorder.changeLeftOut("goes on");
        }
        return left == 0;
    }

    private Optional<String> obstacle() {
        return open.list().stream()
                .map(this::obstacleOf)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<String> obstacleOf(OpenFile file) {
        int index = setUpIndexOf(file);
        Thread writer = file.lastWriter();
        if (file.contents.isDeleted() && file.mode().reads() && file.mode().writes()) {
            return Optional.of(
                    file.name() + " is open and has been deleted, so nothing could bring it back. Close it first");
        } else if (!file.isLogged()) {
            return Optional.empty();
        } else if (!file.mode().writes()) {
            return index != SavedFile.LATER && isReadOn(early.get(index))
                    ? Optional.of(file.name() + " was opened in the set-up and has been read on since, which a restore "
                            + "would not repeat. Open it after Checkpoint.restore(), and skip to your place")
                    : Optional.empty();
        } else if (index == SavedFile.LATER && startsAnewAfterRestore(file)) {
            return Optional.of(
                    file.name() + " is started anew after Checkpoint.restore(), so a restore would lose what "
                            + "it holds. Open it in the set-up, or to append");
        } else if (writer != null && isInBackground(writer)) {
            return Optional.of(file.name() + " is written by the thread \"" + writer.getName() + "\", whose queue no "
                    + "checkpoint holds. Write it without a thread in the background");
        }
        return Optional.empty();
    }

    /**
     * Whether the program has read further since the set-up. If it sets the position first, a restore need not know the
     * position.
     */
    private boolean isReadOn(Early then) {
        boolean moved = then.file().position() != then.position();
        return !then.file().wasSought() && (moved || buffers.readingState(then.file()) != then.readingState());
    }

    /**
     * Whether a restored rank would truncate the file. A log that has been rolled does not count: a restored rank uses
     * the file that its set-up opened.
     */
    private boolean startsAnewAfterRestore(OpenFile file) {
        return (file.mode().truncates() || file.mode().exclusive())
                && requireNonNull(openAtFirstCall).contains(file)
                && early.stream()
                        .noneMatch(
                                other -> other.file().name().id() == file.name().id());
    }

    /**
     * Whether a background thread writes the file. Pool workers do not count: a program must leave them idle when it
     * saves.
     */
    private static boolean isInBackground(Thread thread) {
        return thread.isDaemon()
                && thread.isAlive()
                && !thread.equals(Thread.currentThread())
                && Arrays.stream(thread.getStackTrace())
                        .noneMatch(frame -> frame.getMethodName().equals("runWorker"));
    }

    private Snapshot.Files capture(List<OpenFile> files) {
        recorder.forgetHistory();
        open.expect(List.of());
        open.force();
        recorder.unforcedBytes.set(0);
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(state)) {
            out.writeInt(files.size());
            for (OpenFile file : files) {
                file.describe(setUpIndexOf(file)).write(out);
                byte[] counters = buffers.save(file);
                out.writeInt(counters.length);
                out.write(counters);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        long end = recorder.log.cut();
        recorder.log.makeDurable();
        return new Snapshot.Files(setUpEnd, new Snapshot.Side(end, end, state.toByteArray()), recorder.undo.mark());
    }

    /**
     * If a file from the set-up was closed and opened again before the save, the set-up's descriptor continues the
     * later one.
     */
    private void restoreOpenFiles(DataInput in) throws IOException {
        List<OpenFile> unmatched = new ArrayList<>(early.stream()
                .map(Early::file)
                .filter(file -> file.isLogged() && file.mode().writes())
                .toList());
        List<SavedFile> later = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            SavedFile saved = SavedFile.read(in, recorder.around.workingFolder().getFileSystem());
            byte[] counters = new byte[in.readInt()];
            in.readFully(counters);
            Optional<OpenFile> match = unmatched.stream()
                    .filter(file -> file.name().id() == saved.id())
                    .filter(file -> saved.setUpIndex() == SavedFile.LATER || saved.setUpIndex() == setUpIndexOf(file))
                    .findFirst();
            if (match.isPresent()) {
                unmatched.remove(match.get());
                match.get().restore(saved, true);
                buffers.restore(match.get(), counters);
            } else if (saved.setUpIndex() == SavedFile.LATER) {
                later.add(saved);
            } else {
                throw recorder.failures.diverged("its set-up has not opened " + saved.presentName() + ", as it had");
            }
        }
        unmatched.forEach(OpenFile::discard);
        open.expect(later);
    }

    /**
     * Files that are open for writing are numbered first, since the JDK and libraries open others for reading at
     * unpredictable times.
     */
    private int setUpIndexOf(OpenFile file) {
        return IntStream.range(0, early.size())
                .filter(index -> early.get(index).file().equals(file))
                .findFirst()
                .orElse(SavedFile.LATER);
    }
}
