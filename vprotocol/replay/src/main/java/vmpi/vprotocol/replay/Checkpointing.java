package vmpi.vprotocol.replay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.name.Directory;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.HostState;
import vmpi.pml.Interposer;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.CaptureState;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * Saves and restores one rank. It retains two checkpoints, so that a damaged one has a fallback; until the second save,
 * the top of the program counts as the older one. What the older one does not need is <em>released</em>: its owner may
 * trim it.
 *
 * <p>A save takes no place in the sequence of calls and leaves no event, so it may happen at any time, or not at all.
 */
final class Checkpointing implements Checkpointer {
    private final EngineParts parts;
    private final ReplayProgress progress;
    private final ThreadOrder threads;
    private final FileState files;
    private final Host host;
    private final RankLog log;
    private final Ledger ledger;
    private final Supervisor supervisor;
    private final Directory directory;
    private final Timer timer;
    private final Gate gate;
    private final long intervalNs;
    private final CaptureState capture;
    private final CheckpointStore store;
    private final Consumer<String> refusals = this::refuse;
    private @Nullable Snapshot newest;
    private @Nullable SetUp setUp;
    private long savedNs;
    private long ownLogsAtSave;
    private boolean lastSaveFailed;

    /** The state of the rank at the end of its set-up, which is all that comes before {@code Checkpoint.restore}. */
    private record SetUp(Snapshot.Point point, long clockLog, boolean replayable, HostState host) {}

    Checkpointing(EngineParts parts, ReplayProgress progress, ThreadOrder threads) {
        Interposer.Below below = parts.below();
        this.parts = parts;
        this.progress = progress;
        this.threads = threads;
        this.files = parts.state().files();
        this.host = below.host();
        this.log = parts.log();
        this.ledger = log.ledger();
        this.supervisor = below.supervisor();
        this.directory = below.directory();
        this.timer = below.timer();
        this.gate = below.gate();
        this.intervalNs = below.settings().get(Execution.CHECKPOINT_INTERVAL).toNanos();
        this.capture = new CaptureState(parts.state().capture());
        this.store = new CheckpointStore(log.disk(), log.rank(), log.limits());
        this.newest = startingPoint();
        if (newest != null) {
            progress.expectJumpAfter(newest.setUp().calls());
            parts.received().useSetUpCopy(true);
        }
    }

    @Override
    public boolean restore(Consumer<Source> reader) {
        threads.onRestoreCall();
        progress.awaitJump();
        gate.stepAside(files::endSetUp);
        ledger.setTakesCheckpoints();
        savedNs = timer.nowNs();
        Snapshot saved = newest;
        if (saved == null) {
            threads.onSetUpEnded();
            supervisor.endSetUpOutput();
            setUp = new SetUp(parts.point(), capture.endSetUp(), log.isReplayable(), seenByTheProgram());
            return false;
        }
        setUp = new SetUp(saved.setUp(), saved.setUpSide(), saved.setUpReplayable(), saved.host());
        files.restore(saved.files());
        store.restore(saved.sequence(), reader);
        ownLogsAtSave =
                saved.now().events() + saved.side().end() + saved.files().log().end();
        host.restore(saved.host());
        capture.restore(saved.side());
        parts.received().useSetUpCopy(false);
        supervisor.resumeOutput(saved.output());
        progress.jump(saved.setUp(), saved.now());
        threads.onJump();
        progress.goLiveIfCaughtUp();
        return true;
    }

    /** Logs are trimmed to the older of two checkpoints, so freeing space takes two saves. */
    @Override
    public void save(boolean always, Consumer<Sink> writer) {
        files.onSaveCall();
        boolean due = always || timer.nowNs() - savedNs >= intervalNs;
        if (progress.isReplaying() || !isAtRest(due)) {
            return;
        }
        boolean roomWanted = isRoomWanted();
        if (due || roomWanted) {
            savedNs = timer.nowNs();
            boolean saved = saveNow(writer);
            if (saved && !always && roomWanted) {
                saveNow(writer);
            }
        }
    }

    /** A receive whose request was freed may still be under way, and no checkpoint describes that. */
    private boolean isAtRest(boolean due) {
        return threads.allowsSave(due, refusals) && !host.isReceiving();
    }

    /** The newest intact checkpoint; null for the top. An offline replay starts as early as it can, to show the most. */
    private @Nullable Snapshot startingPoint() {
        long oldest = ledger.oldestCheckpoint();
        List<Long> candidates = new ArrayList<>(store.sequences());
        if (supervisor.isOfflineReplay()) {
            if (oldest == 0) {
                return null;
            }
            Collections.reverse(candidates);
        }
        for (long sequence : candidates) {
            try {
                if (sequence >= oldest) {
                    return store.verify(sequence);
                }
            } catch (DamagedLogException e) {
                supervisor.warn(e.getMessage() + ". Falling back to what came before it.");
            }
        }
        if (oldest > 0) {
            throw new DamagedLogException("it has no whole checkpoint left, and its logs have been trimmed");
        }
        return null;
    }

    /** Whether a log, its own or a sender's, is filling with what this rank could release by saving. */
    private boolean isRoomWanted() {
        if (log.isStopped()) {
            return false;
        }
        long[] consumed = null;
        for (int peer = 0; peer < directory.size(); peer++) {
            long wanted = host.arrived(peer) == 0 ? 0 : parts.received().releaseWanted(peer);
            if (wanted > ledger.get(Ledger.Count.RELEASED, peer) && wanted <= host.arrived(peer)) {
                consumed = consumed == null ? seenByTheProgram().consumed() : consumed;
                if (wanted <= consumed[peer]) {
                    return true;
                }
            }
        }
        long ownLogs = parts.events().position() + capture.end() + files.end();
        return ownLogs - ownLogsAtSave > log.quota().limitBytes() / 8;
    }

    private boolean saveNow(Consumer<Sink> writer) {
        SetUp start = requireNonNull(setUp);
        Snapshot snapshot;
        try {
            long position = parts.calls().position();
            Snapshot.Files savedFiles = saveFiles();
            if (savedFiles == null || !isAtRest(true) || parts.calls().position() != position) {
                return false;
            }
            threads.onSave();
            if (newest == null) {
                parts.received().copySetUp(start.host());
            } else {
                raiseToConsumed(Ledger.Count.CONSUMED, newest);
            }
            snapshot = new Snapshot(
                    store.newest() + 1,
                    start.point(),
                    start.clockLog(),
                    start.replayable() && files.allowsRestart() && supervisor.marksOutputExactly(),
                    parts.point(),
                    seenByTheProgram(),
                    capture.save(),
                    supervisor.markOutput(),
                    savedFiles);
            parts.sent().makeDurable();
            log.writer(Journal.EVENTS).makeDurable();
            log.disk().force(log.rank());
            store.write(snapshot, writer);
        } catch (DiskFullException e) {
            if (!lastSaveFailed) {
                supervisor.warn(
                        "rank " + log.rank() + " has no room for a checkpoint, and goes on without: " + e.getMessage()
                                + ". Raise mpi.vprotocol.max.size, or move mpi.vprotocol.dir to a larger disk.");
            }
            lastSaveFailed = true;
            return false;
        }
        lastSaveFailed = false;
        log.copies().stabilizeCheckpoints();
        Snapshot older = newest;
        newest = snapshot;
        ownLogsAtSave = snapshot.now().events() + capture.end() + files.end();
        long olderSequence = older == null ? 0 : older.sequence();
        ledger.setOldestCheckpoint(olderSequence);
        store.deleteIf(sequence -> sequence != olderSequence && sequence != snapshot.sequence());
        if (older != null) {
            release(older);
        }
        parts.sent().trim();
        return true;
    }

    /** Null if refused. It lets other threads through the gate, since one may hold a lock that flushing a file needs. */
    private Snapshot.@Nullable Files saveFiles() {
        List<Snapshot.Files> saved = new ArrayList<>();
        gate.stepAside(() -> files.save(refusals).ifPresent(saved::add));
        return saved.isEmpty() ? null : saved.get(0);
    }

    private void refuse(String reason) {
        supervisor.warn("rank " + log.rank() + "'s save is refused: " + reason + ".\nThe rank goes on, and its logs "
                + "protect it, but they grow until it can save.");
    }

    private void raiseToConsumed(Ledger.Count count, Snapshot snapshot) {
        long[] consumed = snapshot.host().consumed();
        for (int peer = 0; peer < consumed.length; peer++) {
            ledger.raise(count, peer, consumed[peer]);
        }
    }

    private void release(Snapshot oldest) {
        raiseToConsumed(Ledger.Count.RELEASED, oldest);
        parts.events().trim(oldest.setUp().events(), oldest.now().events());
        capture.trim(oldest.setUpSide(), oldest.side().neededFrom());
        files.release(oldest.files());
    }

    /** The host's state, without the messages that have arrived but that the program has not seen. With them this checkpoint
     * would agree only with later checkpoints of their senders. */
    private HostState seenByTheProgram() {
        HostState all = host.snapshot();
        List<HostState.Channel> channels = new ArrayList<>();
        for (HostState.Channel channel : all.channels()) {
            long seen = ledger.get(Ledger.Count.SEEN, channels.size());
            channels.add(seen >= channel.arrived() ? channel : new HostState.Channel(channel.sent(), seen, 0));
        }
        List<Header> unmatched = all.unmatched().stream()
                .filter(message -> message.number < channels.get(message.peer).arrived())
                .toList();
        return new HostState(channels, all.receives(), unmatched);
    }
}
