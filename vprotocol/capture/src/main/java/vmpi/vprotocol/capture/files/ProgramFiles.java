package vmpi.vprotocol.capture.files;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;
import vmpi.control.Endings;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * One rank's operations on paths. Each is answered from the log if an earlier process has made it, and is otherwise
 * made and logged. Any thread may call it, between {@link #enter} and {@link #exit}.
 *
 * <p>An operation that is not {@code logged} belongs to an MPI call, which is replayed as a whole. It is only made so that
 * it can be undone.
 */
public final class ProgramFiles implements Endings.Observer {
    private final Recorder recorder;
    private final OpenFiles open;
    private final Opener opener;
    private final Mappings mappings = new Mappings(this);
    private final String workingFolder;
    private final StampedLock operations = new StampedLock();

    /** Call it before the program runs. Like {@link RankLog#writer}, it may throw. */
    public ProgramFiles(RankLog log, FileEnvironment around) {
        this.recorder = new Recorder(log, around);
        this.open = new OpenFiles();
        this.opener = new Opener(recorder, open);
        this.workingFolder = around.workingFolder().toString();
    }

    /** Begins an operation; a save waits until it has ended. Returns the value for {@link #exit}. */
    public long enter() {
        return operations.readLock();
    }

    public void exit(long entered) {
        operations.unlockRead(entered);
    }

    /** Returns the interface through which the protocol's checkpoints reach the files. Call it once. */
    public FileState state(Buffers buffers) {
        return new FileCheckpoints(recorder, open, operations, buffers);
    }

    public FileName name(Path path) {
        return FileName.of(
                path.isAbsolute() ? path : recorder.around.workingFolder().resolve(path), workingFolder);
    }

    /** Makes a query that changes nothing, such as a {@code stat}. {@code question} is a hash of the query. */
    public Answer look(FileName name, long question, Answer.Action action) {
        return ask(name, question, false, action);
    }

    /** As {@link #look}, for what is in a folder. */
    public Answer list(FileName folder, long question, Answer.Action action) {
        return ask(folder, question, true, action);
    }

    /** The random part of a temporary file's name, for the thread or task with this identity. */
    public long draw(long strand, Random source) {
        FileRecord record = recorder.take(Kind.LOOK, 0, strand);
        if (record == null) {
            record = new FileRecord(Kind.LOOK, 0, strand);
            record.value = source.nextLong();
            recorder.log.append(record, null, FileLog.NO_SLOT);
        }
        return record.value;
    }

    /** An MPI call is about to read a file. */
    public void onLook(FileName name) {
        if (!recorder.offline) {
            recorder.undo.onLook(name.path());
        }
    }

    /** Makes a file, folder or link where there must be none. {@code caller} is as in {@link Opening}. */
    public Answer create(FileName name, int caller, boolean logged, Answer.Action action) {
        return change(new FileRecord(Kind.CREATE, name.id(), caller), name, null, logged, action);
    }

    public Answer delete(FileName name, int caller, boolean logged, Answer.Action action) {
        Answer answer = change(new FileRecord(Kind.DELETE, name.id(), caller), name, null, logged, action);
        if (!answer.failed()) {
            open.deleted(name);
            recorder.libraries.deleted(name.path());
        }
        return answer;
    }

    public Answer rename(FileName from, FileName to, boolean logged, Answer.Action action) {
        Answer answer = change(new FileRecord(Kind.RENAME, from.id(), to.id()), from, to, logged, action);
        if (!answer.failed() && from.id() != to.id()) {
            open.deleted(to);
            open.renamed(from, to, this::name);
        }
        return answer;
    }

    /** Sets permissions, the owner or times. */
    public Answer setAttributes(FileName name, int caller, boolean logged, Answer.Action action) {
        return change(new FileRecord(Kind.CHANGE, name.id(), caller), name, null, logged, action);
    }

    /** Null if the file is a pipe or a device, which {@code opening} has then opened if it is live. */
    public @Nullable OpenFile open(FileName name, Opening opening, boolean logged) throws Opening.Failure {
        return opener.open(name, opening, logged);
    }

    /** Continues a file that was open in an image, as {@link OpenFile#describeForImage} has described it. */
    public OpenFile reopen(byte[] description) {
        return opener.reopen(
                FileInImage.decode(description, recorder.around.workingFolder().getFileSystem()));
    }

    public Mappings mappings() {
        return mappings;
    }

    /** The program watches a folder. The system reports no change from while a rank was dead, so a replacement would hang. */
    public void onWatch(FileName folder) {
        if (!recorder.offline) {
            recorder.rankLog.cannotReplay(
                    "rank " + recorder.rankLog.rank() + " watches " + folder + " with a WatchService",
                    "List the folder from time to time instead.");
        }
    }

    /** The JDK cannot be hooked, so neither a replay nor a restart would get the files right. */
    public void giveUp(String reason) {
        recorder.undo.giveUp(reason);
        recorder.rankLog.cannotReplay(reason, "That would leave its files wrong, so the job stops there.");
    }

    /** Never returns; write {@code throw} before it. */
    public Error damaged(DamagedLogException cause) {
        return recorder.rankLog.damaged(cause);
    }

    @Override
    public void onFinished() {
        recorder.libraries.deleteAll();
        FileHistory history = recorder.history();
        if (history != null && history.changesLeft() > 0 && !recorder.offline) {
            throw recorder.changeLeftOut("ends");
        }
        recorder.log.cut();
    }

    @Override
    public void onFailure() {
        recorder.log.noteFailure();
    }

    private Answer ask(FileName name, long question, boolean lists, Answer.Action action) {
        FileRecord earlier = recorder.take(Kind.LOOK, name.id(), question);
        if (earlier != null) {
            return recorder.answerOf(earlier);
        }
        if (lists && !recorder.offline) {
            recorder.undo.onList(name.path());
        }
        onLook(name);
        Answer answer = action.run();
        FileRecord record = new FileRecord(Kind.LOOK, name.id(), question);
        record.failed = answer.failed();
        recorder.log.append(record, answer.bytes());
        return answer;
    }

    private Answer change(
            FileRecord record, FileName name, @Nullable FileName target, boolean logged, Answer.Action action) {
        FileRecord earlier = logged ? recorder.take(record.kind, record.path, record.place) : null;
        if (earlier != null) {
            return recorder.answerOf(earlier);
        }
        if (recorder.offline) {
            return Answer.DONE;
        }
        if (logged) {
            record.optional = recorder.admit(verb(record.kind), name, target != null || record.kind == Kind.DELETE);
        }
        if (record.kind == Kind.RENAME || record.kind == Kind.DELETE) {
            // A run's entry names its file's current path, so it must be logged before the path changes.
            recorder.log.finishRuns();
        }
        prepareUndo(record.kind, name, target);
        int slot = logged ? recorder.announce(record, name, target) : FileLog.NO_SLOT;
        recorder.stabilize();
        Answer answer = action.run();
        if (logged) {
            recorder.conclude(record, answer, slot);
        } else if (!answer.failed()) {
            recorder.noteUnlogged(name);
        }
        return answer;
    }

    private void prepareUndo(Kind kind, FileName name, @Nullable FileName target) {
        switch (kind) {
            case CREATE -> recorder.undo.beforeCreate(name.path());
            case DELETE -> recorder.undo.beforeDelete(name.path());
            case RENAME ->
                recorder.undo.beforeRename(name.path(), requireNonNull(target).path());
            default -> recorder.undo.beforeAttributes(name.path());
        }
    }

    private static String verb(Kind kind) {
        return switch (kind) {
            case CREATE -> "creates";
            case DELETE -> "deletes";
            case RENAME -> "renames";
            default -> "changes the attributes of";
        };
    }
}
