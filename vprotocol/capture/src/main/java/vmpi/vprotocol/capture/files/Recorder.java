package vmpi.vprotocol.capture.files;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.undo.UndoLog;

/**
 * What all operations on the program's files share: the log of earlier processes, in which an operation is looked up
 * first; the logs to which a new operation goes; and the rule for an operation that a replay does not find.
 */
final class Recorder {
    final RankLog rankLog;
    final FileEnvironment around;
    final FileLog log;
    final UndoLog undo;
    final ReplayFailures failures;
    final ChangesByOtherRanks otherRanks;
    final Libraries libraries = new Libraries();

    /** How much the program has written since its files were last forced to disk. */
    final AtomicLong unforcedBytes = new AtomicLong();

    /** Whether this is an offline replay. It changes no file, and each change reports success. */
    final boolean offline;

    private final Runnable copy;
    private volatile @Nullable FileHistory history;
    private volatile @Nullable Thread caller = Thread.currentThread();
    private volatile boolean behind;
    private volatile boolean restored;

    /** Resolves the changes that a kill of the last process has interrupted. */
    Recorder(RankLog rankLog, FileEnvironment around) {
        this.rankLog = rankLog;
        this.around = around;
        this.log = new FileLog(rankLog, around.boot());
        this.copy = () -> rankLog.copies().stabilizeFromOutside();
        this.undo = new UndoLog(rankLog, () -> around.epochUs().getAsLong() * 1000, around.jobFolder());
        this.failures = new ReplayFailures(rankLog.rank(), around.supervisor());
        this.otherRanks = new ChangesByOtherRanks(rankLog.rank(), around);
        this.offline = around.supervisor().isOfflineReplay();
        this.behind = rankLog.ledger().calls() > 0;
        if (!behind) {
            noteStart();
        }
        if (log.exists() && !offline) {
            doubts().settle();
            checkAfterReboot();
        }
        readFrom(0);
    }

    @Nullable
    FileHistory history() {
        return history;
    }

    /** The next such entry that an earlier process left; null if there is none. */
    @Nullable
    FileRecord take(Kind kind, long path, long place) {
        FileHistory earlier = history;
        FileRecord found = earlier == null ? null : earlier.take(kind, path, place);
        if (found != null && !behind) {
            log.noteEntry(found.position);
        }
        return found;
    }

    /** What an entry that has been taken holds. If it is a change, that has now been repeated. */
    Answer answerOf(FileRecord taken) {
        repeated(taken);
        return new Answer(taken.failed, requireNonNull(history).body(taken));
    }

    void repeated(FileRecord taken) {
        FileHistory earlier = history;
        if (earlier != null) {
            earlier.repeated(taken);
        }
    }

    /**
     * Checks a change that is not in the log. That is allowed once the rank has caught up, and on a thread that had not
     * got this far. After a jump to a checkpoint the program may also make changes that only a restored run makes, if
     * they destroy nothing. Anything else is a divergence.
     *
     * @return whether a later replay may leave the change out
     */
    boolean admit(String verb, FileName name, boolean destroys) {
        if (!behind || !Thread.currentThread().equals(caller) || lacksFileLog()) {
            return false;
        }
        if (restored && !destroys) {
            return true;
        }
        throw failures.diverged("it " + verb + " " + name + ", which it had not");
    }

    /** Whether calls are being replayed whose log, of format 1, says nothing of files. */
    boolean lacksFileLog() {
        return behind && rankLog.ledger().startedMs() == 0;
    }

    /**
     * Logs a change's paths, and returns the slot that marks it as under way. A change needs no slot if repeating it is
     * harmless, or if it is bound to fail.
     */
    int announce(FileRecord change, FileName name, @Nullable FileName target) {
        log.name(name);
        if (target != null) {
            log.name(target);
        }
        if (change.kind == Kind.CHANGE || change.kind == Kind.OPEN_TO_WRITE || rankLog.isStopped()) {
            return FileLog.NO_SLOT;
        }
        FileFacts found = FileFacts.of(name.path(), LinkOption.NOFOLLOW_LINKS);
        if ((found == null) != (change.kind == Kind.CREATE)) {
            return FileLog.NO_SLOT;
        }
        change.extra = found == null ? 0 : found.inode();
        change.stamp = nowUs();
        return log.announce(change);
    }

    /** Logs the outcome of a change. */
    void conclude(FileRecord change, Answer answer, int slot) {
        change.failed = answer.failed();
        change.stamp = nowUs();
        log.append(change, ByteBuffer.wrap(answer.bytes()), slot);
    }

    /**
     * Notes that an MPI call changes a file. No replay needs the entry, but it distinguishes that change from one made
     * outside the job.
     */
    void noteUnlogged(FileName name) {
        FileRecord record = new FileRecord(Kind.CHANGE, name.id(), 0);
        record.optional = true;
        conclude(record, Answer.DONE, FileLog.NO_SLOT);
    }

    /**
     * Waits until the announcement of a change is on the host that keeps this rank's copy. Call it before making the
     * change.
     */
    void stabilize() {
        undo.stabilize(copy);
    }

    long nowUs() {
        return around.epochUs().getAsLong();
    }

    boolean isRestored() {
        return restored;
    }

    void onInit() {
        caller = Thread.currentThread();
    }

    void onOtherThreads() {
        caller = null;
    }

    void onCaughtUp() {
        behind = false;
        noteStart();
    }

    void jumpTo(long position) {
        restored = true;
        readFrom(position);
    }

    void forgetHistory() {
        history = null;
    }

    /** Never returns; write {@code throw} before it. */
    Error changeLeftOut(String when) {
        long id = requireNonNull(history).pathLeft();
        Path path = Entries.paths(rankLog.reader(Journal.FILES), Set.of(id), system())
                .get(id);
        return failures.diverged("it " + when + " without having made all its earlier changes to "
                + (path == null ? "a file that is open" : path));
    }

    private void readFrom(long position) {
        if (log.exists()) {
            List<FileRecord> inSlots = offline ? doubts().runs() : List.of();
            history = new FileHistory(rankLog.reader(Journal.FILES), position, inSlots, !offline);
        }
    }

    private void checkAfterReboot() {
        if (log.slots().boot() != around.boot()) {
            Optional<Path> lost = LostWrites.find(rankLog.reader(Journal.FILES), otherRanks, system());
            if (lost.isPresent()) {
                throw failures.cannotGoOn(lost.get() + " lacks what the rank wrote to it on another host, or before "
                        + "this one was restarted");
            }
            log.slots().setBoot(around.boot());
        }
    }

    private void noteStart() {
        if (rankLog.ledger().startedMs() == 0) {
            rankLog.ledger().setStartedMs(Math.max(1, nowUs() / 1000));
        }
    }

    private InterruptedChanges doubts() {
        return new InterruptedChanges(rankLog, log, otherRanks, failures, system());
    }

    private FileSystem system() {
        return around.workingFolder().getFileSystem();
    }
}
