package vmpi.vprotocol.replay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.mca.Setting;
import vmpi.name.Directory;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.HostState;
import vmpi.pml.Interposer;
import vmpi.timer.Timer;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalWriter;

/**
 * Saves and restores one rank. It retains two checkpoints, or one and the top, so that a damaged one has a fallback.
 * What the older one does not need is released, and may be trimmed.
 *
 * <p>A save takes no place in the sequence of calls and leaves no event, so it may happen at any time, or not at all.
 */
final class Checkpointing implements Checkpointer {
    static final Setting<Duration> INTERVAL =
            Setting.duration("mpi.checkpoint.interval", "60s", "How often Checkpoint.saveIfDue() saves.");

    private final Execution execution;
    private final Host host;
    private final RankLog log;
    private final Ledger ledger;
    private final Supervisor supervisor;
    private final Directory directory;
    private final Timer timer;
    private final Gate gate;
    private final long intervalNs;
    private final SideLog side;
    private final CheckpointStore store;
    private final OtherThreads bystanders = new OtherThreads(this::refuse);
    private @Nullable Snapshot newest;
    private @Nullable SetUp setUp;
    private long savedNs;
    private long ownLogsAtSave;
    private boolean lastSaveFailed;

    /** How this process found its rank when the set-up ended. */
    private record SetUp(Snapshot.Point point, long side, boolean replayable, HostState host) {}

    Checkpointing(Execution execution, Interposer.Below below, RankLog log, SideLog side) {
        this.execution = execution;
        this.host = below.host();
        this.log = log;
        this.ledger = log.ledger();
        this.supervisor = below.supervisor();
        this.directory = below.directory();
        this.timer = below.timer();
        this.gate = below.gate();
        this.intervalNs = below.settings().get(INTERVAL).toNanos();
        this.side = side;
        this.store = new CheckpointStore(log.disk(), log.rank(), log.limits());
        this.newest = startingPoint();
        if (newest != null) {
            execution.expectJumpAfter(newest.setUp().calls());
            execution.peerLogs.readFrom(log.reader(Journal.SETUP));
        }
    }

    @Override
    public boolean restore(Consumer<Source> reader) {
        try {
            return endSetUp(reader);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    private boolean endSetUp(Consumer<Source> reader) {
        execution.endSetUp();
        gate.stepAside(execution.files::endSetUp);
        ledger.setTakesCheckpoints();
        savedNs = timer.nowNs();
        Snapshot saved = newest;
        if (saved == null) {
            bystanders.onEndOfSetUp(execution.blocked());
            supervisor.endSetUpOutput();
            setUp = new SetUp(execution.point(), side.endSetUp(), log.isReplayable(), seenByTheProgram());
            return false;
        }
        setUp = new SetUp(saved.setUp(), saved.setUpSide(), saved.setUpReplayable(), saved.host());
        execution.files.restore(saved.files());
        store.restore(saved.sequence(), reader);
        ownLogsAtSave =
                saved.now().events() + saved.side().end() + saved.files().log().end();
        host.restore(saved.host());
        side.restore(saved.side());
        execution.peerLogs.readFrom(null);
        supervisor.resumeOutput(saved.output());
        execution.jump(saved.setUp(), saved.now());
        return true;
    }

    /** Room is made by the second save after the messages were received, so one that is asked for is made twice. */
    @Override
    public void save(boolean always, Consumer<Sink> writer) {
        execution.files.onSaveCall();
        boolean due = always || timer.nowNs() - savedNs >= intervalNs;
        if (execution.isReplaying() || !isAtRest(due)) {
            return;
        }
        try {
            boolean roomWanted = isRoomWanted();
            if (due || roomWanted) {
                savedNs = timer.nowNs();
                boolean saved = saveNow(writer);
                if (saved && !always && roomWanted) {
                    saveNow(writer);
                }
            }
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    /** A receive whose request was freed may still be under way, and no checkpoint describes that. */
    private boolean isAtRest(boolean due) {
        return bystanders.allowSave(execution.blocked(), due) && !host.isReceiving();
    }

    /** The newest whole checkpoint; null for the top. A rank that is alone starts as early as it can, to show the most. */
    private @Nullable Snapshot startingPoint() {
        long oldest = ledger.oldestCheckpoint();
        List<Long> candidates = new ArrayList<>(store.sequences());
        if (supervisor.replaysAlone()) {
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

    /** Whether a log is filling with what this rank could release by saving. */
    private boolean isRoomWanted() {
        if (log.isStopped()) {
            return false;
        }
        long[] consumed = null;
        for (int peer = 0; peer < directory.size(); peer++) {
            long wanted =
                    host.arrived(peer) == 0 ? 0 : execution.peerLogs.of(peer).count(Ledger.Count.RELEASE_WANTED);
            if (wanted > ledger.get(Ledger.Count.RELEASED, peer) && wanted <= host.arrived(peer)) {
                consumed = consumed == null ? seenByTheProgram().consumed() : consumed;
                if (wanted <= consumed[peer]) {
                    return true;
                }
            }
        }
        long ownLogs = execution.events.position() + side.end() + execution.files.end();
        return ownLogs - ownLogsAtSave > log.quota().limitBytes() / 8;
    }

    private boolean saveNow(Consumer<Sink> writer) {
        SetUp start = requireNonNull(setUp);
        Snapshot snapshot;
        try {
            long position = execution.timeline.position();
            Snapshot.Files files = saveFiles();
            if (files == null || !isAtRest(true) || execution.timeline.position() != position) {
                return false;
            }
            execution.onSave();
            if (newest == null) {
                copyWhatTheSetUpReceived(start.host());
            } else {
                raiseToConsumed(Ledger.Count.CONSUMED, newest);
            }
            snapshot = new Snapshot(
                    store.newest() + 1,
                    start.point(),
                    start.side(),
                    start.replayable() && execution.files.allowsRestart() && supervisor.marksOutputExactly(),
                    execution.point(),
                    seenByTheProgram(),
                    side.save(),
                    supervisor.markOutput(),
                    files);
            log.writer(Journal.PAYLOADS).makeDurable();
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
        ownLogsAtSave = snapshot.now().events() + side.end() + execution.files.end();
        long olderSequence = older == null ? 0 : older.sequence();
        ledger.setOldestCheckpoint(olderSequence);
        store.deleteIf(sequence -> sequence != olderSequence && sequence != snapshot.sequence());
        if (older != null) {
            release(older);
        }
        execution.room.trim();
        return true;
    }

    /** Another thread that writes a file may be waiting to get in, with a lock that a flush needs. Null if refused. */
    private Snapshot.@Nullable Files saveFiles() {
        List<Snapshot.Files> saved = new ArrayList<>();
        gate.stepAside(() -> execution.files.save(this::refuse).ifPresent(saved::add));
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
        execution.events.trim(oldest.setUp().events(), oldest.now().events());
        side.trim(oldest.setUpSide(), oldest.side().neededFrom());
        execution.files.release(oldest.files());
    }

    /** The senders trim these, and every restart needs them. */
    private void copyWhatTheSetUpReceived(HostState received) {
        JournalWriter copy = log.writer(Journal.SETUP);
        copy.rewind(0);
        for (int peer = 0; peer < received.channels().size(); peer++) {
            execution.peerLogs.copy(peer, received.channels().get(peer).arrived(), copy);
        }
        copy.makeDurable();
    }

    /** Messages that have merely arrived are left out. They would tie this checkpoint to their senders' future. */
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
