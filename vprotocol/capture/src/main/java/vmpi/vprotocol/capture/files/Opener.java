package vmpi.vprotocol.capture.files;

import static java.util.Objects.requireNonNull;

import java.nio.channels.FileChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.undo.UnloggedPeriod;

/** Opens the program's files, for real or from the log. */
final class Opener {
    /** A longer file that is older than the job is not logged, but read again. */
    private static final long SMALL_INPUT_BYTES = 1 << 20;

    /** Once a process has opened this many bytes of small inputs, further ones are read again too. */
    private static final long ALL_SMALL_INPUTS_BYTES = 64 << 20;

    private static final FileFacts EMPTY = new FileFacts(FileFacts.Type.FILE, 0, 0, 0);

    private final Recorder recorder;
    private final OpenFiles open;
    private final AtomicLong smallInputBytes = new AtomicLong();

    /** While a log of format 1 is replayed: the files that this process has written from their start. */
    private final Set<Long> rewritten = ConcurrentHashMap.newKeySet();

    Opener(Recorder recorder, OpenFiles open) {
        this.recorder = recorder;
        this.open = open;
    }

    @Nullable
    OpenFile open(FileName name, Opening opening, boolean logged) throws Opening.Failure {
        Opening.Mode mode = opening.mode();
        Kind kind = mode.exclusive() ? Kind.CREATE : mode.writes() ? Kind.OPEN_TO_WRITE : Kind.OPEN;
        FileRecord record = new FileRecord(kind, name.id(), (opening.caller() + 1L) << 8 | mode.bits());
        SavedFile saved = logged && mode.writes() ? open.claimSaved(name) : null;
        if (saved != null) {
            return continueSaved(name, mode, saved);
        }
        FileRecord earlier = logged ? recorder.take(record.kind, record.path, record.place) : null;
        if (earlier != null) {
            Answer answer = recorder.answerOf(earlier);
            if (answer.failed()) {
                throw new Opening.Failure(answer);
            }
            return register(name, mode, FileFacts.of(earlier), null, logged, earlier.optional);
        }
        if (mode.writes() && recorder.offline) {
            return register(name, mode, EMPTY, null, logged, true);
        }
        return openLive(record, name, opening, logged);
    }

    /** It is really opened only when that is needed. */
    OpenFile reopen(FileInImage saved) {
        OpenFile file = requireNonNull(
                register(saved.name(), saved.mode(), saved.facts(), null, saved.logged(), saved.optional()));
        file.restore(saved);
        return file;
    }

    /** The file was opened after the set-up, and was open at the checkpoint. Now the program opens it again. */
    private @Nullable OpenFile continueSaved(FileName name, Opening.Mode mode, SavedFile saved) {
        if (mode.truncates() || mode.exclusive()) {
            throw recorder.failures.cannotGoOn(
                    "after its checkpoint it starts " + name + " anew, which would lose what "
                            + "it had written. Open that file before Checkpoint.restore(), or to append");
        }
        OpenFile file = requireNonNull(register(name, mode, EMPTY, null, true, false));
        file.restore(saved, mode.appends());
        return file;
    }

    private @Nullable OpenFile openLive(FileRecord record, FileName name, Opening opening, boolean logged)
            throws Opening.Failure {
        Opening.Mode mode = opening.mode();
        requireUndone(name, mode);
        int slot = FileLog.NO_SLOT;
        if (mode.writes()) {
            slot = prepareToWrite(record, name, mode, logged);
        } else if (!recorder.offline) {
            recorder.undo.onLook(name.path());
        }
        Opening.Real real;
        try {
            real = opening.open();
        } catch (Opening.Failure failure) {
            if (logged) {
                recorder.conclude(record, failure.answer(), slot);
            }
            throw failure;
        }
        FileFacts facts = classify(real.facts(), mode);
        if (logged) {
            facts.storeIn(record);
            record.optional |= facts.type() == FileFacts.Type.OTHER;
            recorder.conclude(record, Answer.DONE, slot);
        } else if (facts.modifiedMs() < recorder.rankLog.ledger().startedMs()) {
            recorder.noteUnlogged(name);
        }
        return register(name, mode, facts, real.channel(), logged, record.optional);
    }

    private int prepareToWrite(FileRecord record, FileName name, Opening.Mode mode, boolean logged) {
        if (logged && recorder.lacksFileLog()) {
            requireRepeatable(name, mode);
        } else if (logged) {
            record.optional = recorder.admit("opens for writing", name, false);
        }
        if (mode.creates()) {
            recorder.undo.beforeCreate(name.path());
        }
        if (mode.truncates()) {
            recorder.undo.beforeTruncatingOpen(name.path());
        }
        if (mode.reads()) {
            recorder.undo.onLook(name.path());
        }
        int slot = logged ? recorder.announce(record, name, null) : FileLog.NO_SLOT;
        recorder.stabilize();
        return slot;
    }

    /** With no file log, a replay writes files again. That is correct only for a file that it writes from the start. */
    private void requireRepeatable(FileName name, Opening.Mode mode) {
        FileFacts facts = FileFacts.of(name.path());
        boolean jumps = !recorder.isRestored() && recorder.rankLog.ledger().takesCheckpoints();
        if (facts == null || facts.size() == 0 || (mode.truncates() && !jumps)) {
            rewritten.add(name.id());
        } else if ((mode.appends() || mode.truncates()) && !rewritten.contains(name.id())) {
            throw recorder.failures.stop(
                    "its log has format 1, which does not say what it has written to " + name,
                    "Move that file aside and resume: it then gets what the rank writes from its "
                            + (recorder.rankLog.ledger().takesCheckpoints() ? "checkpoint" : "start") + " on.");
        }
    }

    /** What is left in a file from before a restart of the whole job matters, unless the file is started anew. */
    private void requireUndone(FileName name, Opening.Mode mode) {
        UnloggedPeriod unlogged = recorder.around.unlogged();
        FileFacts facts = mode.truncates() || unlogged.equals(UnloggedPeriod.NONE) ? null : FileFacts.of(name.path());
        if (facts != null
                && facts.type() == FileFacts.Type.FILE
                && facts.size() > 0
                && unlogged.contains(facts.modifiedMs())) {
            throw recorder.failures.stop(
                    name
                            + " was changed while the job ran with format 1, which has no undo log, and the whole job has gone back since",
                    "Remove that file, or make it as it was where the job restarts (touch it if it is so already). Then resume.");
        }
    }

    private FileFacts classify(FileFacts facts, Opening.Mode mode) {
        boolean input = facts.type() == FileFacts.Type.FILE
                && !mode.writes()
                && facts.modifiedMs() < recorder.rankLog.ledger().startedMs() - FileFacts.COARSEST_TICK_MS
                && (facts.size() > SMALL_INPUT_BYTES
                        || smallInputBytes.addAndGet(facts.size()) > ALL_SMALL_INPUTS_BYTES);
        return input ? new FileFacts(FileFacts.Type.INPUT, facts.size(), facts.inode(), facts.modifiedMs()) : facts;
    }

    private @Nullable OpenFile register(
            FileName name,
            Opening.Mode mode,
            FileFacts facts,
            @Nullable FileChannel channel,
            boolean logged,
            boolean optional) {
        if (facts.type() == FileFacts.Type.OTHER) {
            return null;
        }
        Contents contents = new Contents(recorder, name, mode, facts, channel);
        OpenFile file = new OpenFile(recorder, open, contents, logged, optional);
        open.add(file);
        return file;
    }
}
