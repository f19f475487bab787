package vmpi.vprotocol.replay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.control.SaveRounds;
import vmpi.control.Supervisor;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;
import vmpi.pml.Interposer;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.CaptureState;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DiskFullException;

/** The saves and the restore of a program that calls {@code Checkpoint}. */
final class Checkpointing implements Checkpointer {
    private final EngineParts parts;
    private final ReplayProgress progress;
    private final CatchingUp catchingUp;
    private final ThreadOrder threads;
    private final RetainedCheckpoints retained;
    private final FileState files;
    private final RankLog log;
    private final Supervisor supervisor;
    private final SaveRounds rounds;
    private final Timer timer;
    private final Gate gate;
    private final long intervalNs;
    private final CaptureState capture;
    private final Consumer<String> refusals = this::refuse;

    private RetainedCheckpoints.@Nullable SetUp setUp;
    private long savedNs;
    private long ownLogsAtSave;
    private boolean joined;
    private volatile String obstacle = "";

    Checkpointing(EngineParts parts, ReplayProgress progress, ThreadOrder threads, RetainedCheckpoints retained) {
        Interposer.Below below = parts.below();
        this.parts = parts;
        this.progress = progress;
        this.catchingUp = new CatchingUp(parts, progress);
        this.threads = threads;
        this.retained = retained;
        this.files = parts.state().files();
        this.log = parts.log();
        this.supervisor = below.supervisor();
        this.rounds = supervisor.saveRounds();
        this.timer = below.timer();
        this.gate = below.gate();
        this.intervalNs = below.settings().get(LogLimits.CHECKPOINT_INTERVAL).toNanos();
        this.capture = retained.capture();
    }

    /** Why the last save was refused; empty if it was not. Any thread may ask. */
    String obstacle() {
        return obstacle;
    }

    @Override
    public boolean restore(Consumer<Source> reader) {
        Snapshot saved = retained.newest();
        if (saved != null && saved.isImage()) {
            // The call has come too late: the set-up can no longer be replayed, so images go on in its place.
            return false;
        }
        threads.onRestoreCall();
        progress.awaitJump();
        gate.stepAside(files::endSetUp);
        log.ledger().setTakesCheckpoints();
        savedNs = timer.nowNs();
        if (saved == null) {
            threads.onSetUpEnded();
            supervisor.endSetUpOutput();
            setUp = new RetainedCheckpoints.SetUp(
                    parts.point(), capture.endSetUp(), log.isReplayable(), retained.seenByTheProgram());
            return false;
        }
        setUp = new RetainedCheckpoints.SetUp(saved.setUp(), saved.setUpSide(), saved.setUpReplayable(), saved.host());
        retained.jump(saved, in -> {
            reader.accept(in);
            return List.of();
        });
        ownLogsAtSave =
                saved.now().events() + saved.side().end() + saved.files().log().end();
        supervisor.resumeOutput(saved.output());
        retained.goOnFrom(saved);
        return true;
    }

    @Override
    public void save(boolean always, Consumer<Sink> writer) {
        if (setUp == null) {
            return;
        }
        files.onSaveCall();
        if (catchingUp.isBehind()) {
            return;
        }
        if (!always && !joined) {
            joined = true;
            rounds.join(() -> {});
        }
        boolean called = !always && rounds.isCalled();
        boolean due = always || called || timer.nowNs() - savedNs >= intervalNs;
        if (!isAtRest(due)) {
            if (called) {
                rounds.finish(0);
            }
        } else if (always) {
            saveNow(0, writer);
            retained.afterSaves();
        } else {
            saveTogether(due, writer);
        }
    }

    private void saveTogether(boolean due, Consumer<Sink> writer) {
        boolean roomWanted = isRoomWanted();
        long agreed = due || roomWanted ? rounds.gather(retained.hasReceivedAllSeen()) : SaveRounds.GO_ON;
        if (agreed != SaveRounds.GO_ON) {
            long saved = saveNow(agreed, writer);
            rounds.finish(saved);
            if (saved > 0 && roomWanted) {
                retained.saveOnceMore(() -> saveNow(0, writer));
            }
            retained.afterSaves();
        }
    }

    /** A receive whose request was freed may still be under way, and no such checkpoint describes that. */
    private boolean isAtRest(boolean due) {
        return threads.allowsSave(due, refusals) && !parts.below().host().isReceiving();
    }

    /** Whether a log, its own or a sender's, is filling with what this rank could release by saving. */
    private boolean isRoomWanted() {
        return !log.isStopped()
                && (retained.isAskedToRelease()
                        || ownLogs() - ownLogsAtSave > log.quota().limitBytes() / 8);
    }

    private long ownLogs() {
        return parts.events().position() + capture.end() + files.end();
    }

    private long saveNow(long agreed, Consumer<Sink> writer) {
        savedNs = timer.nowNs();
        long position = parts.calls().position();
        Snapshot.Files savedFiles = saveFiles();
        if (savedFiles == null || !isAtRest(true) || parts.calls().position() != position) {
            return 0;
        }
        long saved =
                retained.save(new RetainedCheckpoints.Save(requireNonNull(setUp), false, savedFiles, agreed, writer));
        if (saved > 0) {
            ownLogsAtSave = ownLogs();
            obstacle = "";
        }
        return saved;
    }

    /** Null if refused. It lets other threads through the gate, since one may hold a lock that flushing a file needs. */
    private Snapshot.@Nullable Files saveFiles() {
        List<Snapshot.Files> saved = new ArrayList<>();
        try {
            gate.stepAside(() -> files.save(refusals).ifPresent(saved::add));
        } catch (DiskFullException e) {
            retained.onNoRoom(e);
        }
        return saved.isEmpty() ? null : saved.get(0);
    }

    private void refuse(String reason) {
        obstacle = reason;
        supervisor.warn("rank " + log.rank() + "'s save is refused: " + reason + ".\nThe rank goes on, and its logs "
                + "protect it, but they grow until it can save.");
    }
}
