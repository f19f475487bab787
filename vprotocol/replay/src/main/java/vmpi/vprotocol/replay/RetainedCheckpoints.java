package vmpi.vprotocol.replay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.control.SaveRounds;
import vmpi.control.Supervisor;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.HostState;
import vmpi.pml.PmlRequest;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.CaptureState;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DiskFullException;

/**
 * Writes a rank's checkpoints, and jumps to one. It retains two, so that a damaged one has a fallback; until the second
 * save, the top of the program counts as the older one. What the older one does not need is <em>released</em>: its owner may
 * trim it.
 *
 * <p>A save takes no place in the sequence of calls and leaves no event that a replay sees, so it may happen at any time, or not at all.
 */
final class RetainedCheckpoints {
    /** The state of the rank at the end of its set-up. That of an image is empty. */
    record SetUp(Snapshot.Point point, long clockLog, boolean replayable, HostState host) {
        static final SetUp NONE =
                new SetUp(new Snapshot.Point(0, 0, 0, 0, 0), 0, true, new HostState(List.of(), 0, List.of()));
    }

    /**
     * What a save is given.
     *
     * @param agreed the newest checkpoint that is known to agree with the other ranks', or 0
     */
    record Save(SetUp setUp, boolean isImage, Snapshot.Files files, long agreed, Consumer<Checkpointer.Sink> writer) {}

    private final EngineParts parts;
    private final ReplayProgress progress;
    private final ThreadOrder threads;
    private final FileState files;
    private final Host host;
    private final RankLog log;
    private final Ledger ledger;
    private final Supervisor supervisor;
    private final CaptureState capture;
    private final CheckpointStore store;
    private final UnforcedImages unforced;
    private final SkippedMessages skipped;
    private final boolean isNamed;

    private volatile @Nullable Snapshot newest;
    private @Nullable Snapshot older;
    private volatile long newestBytes;
    private boolean lastSaveFailed;
    private boolean wasLight;

    RetainedCheckpoints(EngineParts parts, ReplayProgress progress, ThreadOrder threads) {
        this.parts = parts;
        this.progress = progress;
        this.threads = threads;
        this.files = parts.state().files();
        this.host = parts.below().host();
        this.log = parts.log();
        this.ledger = log.ledger();
        this.supervisor = parts.below().supervisor();
        this.capture = new CaptureState(parts.state().capture());
        this.store = new CheckpointStore(log.disk(), log.rank(), log.limits());
        this.skipped = new SkippedMessages(parts.received(), store);
        this.isNamed = !parts.below().settings().get(LogLimits.FOLDER).isEmpty();
        ledger.setReleasing(false);
        Snapshot start = parts.state().start();
        this.unforced = new UnforcedImages(log, parts.below().directory(), start != null && start.isImage());
        if (start != null) {
            newest = start;
            newestBytes = store.size(start.sequence());
            progress.expectJumpAfter(start.setUp().calls());
            parts.received().useSetUpCopy(!start.isImage());
        }
    }

    /** Any thread may ask. */
    @Nullable
    Snapshot newest() {
        return newest;
    }

    long newestBytes() {
        return newestBytes;
    }

    CaptureState capture() {
        return capture;
    }

    SkippedMessages skipped() {
        return skipped;
    }

    /** Skips from the end of the set-up to the checkpoint. {@code reader} returns the requests that are under way in it. */
    void jump(Snapshot saved, Function<Checkpointer.Source, List<PmlRequest>> reader) {
        files.restore(saved.files());
        List<PmlRequest> underWay = new ArrayList<>();
        store.restore(saved.sequence(), in -> underWay.addAll(reader.apply(in)));
        skipped.add(saved);
        host.restore(saved.host(), underWay);
        capture.restore(saved.side());
        parts.received().useSetUpCopy(false);
    }

    /** Comes after {@link #jump}, once the output has been told. */
    void goOnFrom(Snapshot saved) {
        progress.jump(saved.setUp(), saved.now());
        threads.onJump();
        progress.goLiveIfCaughtUp();
    }

    /** Whether a sender's log is filling with what this rank could release by saving. */
    boolean isAskedToRelease() {
        long[] consumed = null;
        for (int peer = 0; peer < parts.below().directory().size() && !log.isStopped(); peer++) {
            long wanted = host.arrived(peer) == 0 ? 0 : parts.received().releaseWanted(peer);
            if (wanted > ledger.get(Ledger.Count.RELEASED, peer) && wanted <= host.arrived(peer)) {
                consumed = consumed == null ? toSave().consumed() : consumed;
                if (wanted <= consumed[peer]) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Comes before the rank stops for a round. If the disk has refused its last image, the one before counts again. */
    void prepareForRound() {
        try {
            unforced.beforeRound();
        } catch (DiskFullException e) {
            onNoRoom(e);
            if (older != null) {
                supervisor.saveRounds().takeBack(requireNonNull(newest).sequence());
                long kept = older.sequence();
                newest = older;
                older = null;
                newestBytes = store.size(kept);
                deleteIf(sequence -> sequence > kept);
            }
        }
    }

    /** Returns the checkpoint's number, or 0 if there is no room for it. If the writer throws, there is none either. */
    long save(Save save) {
        boolean crowded =
                isAskedToRelease() || log.quota().usedBytes() > log.quota().limitBytes() / 2;
        // Until the new checkpoints are all there, a power cut needs older ones that agree, or the top.
        boolean hasAgreed = newest == null || newest.sequence() == save.agreed();
        SaveRounds rounds = supervisor.saveRounds();
        wasLight =
                rounds.coversAllSeen() && !rounds.forcesAll() && hasAgreed && !crowded && !keepsHistory(save.isImage());
        long inFlightFrom = rounds.coversAllSeen() ? parts.sent().firstUnseen() : 0;
        Snapshot snapshot = write(save, wasLight ? inFlightFrom : 0, inFlightFrom);
        if (snapshot == null) {
            return 0;
        }
        raiseToConsumed(Ledger.Count.CONSUMED, snapshot);
        // With only the messages in flight, the copy counts once the round is complete. Until then the last round must
        // serve.
        log.copies().stabilizeCheckpoints(hasAgreed ? inFlightFrom : 0);
        // The whole job can restart only from checkpoints that agree, so one of those stays for as long as there is
        // room.
        Snapshot kept = older != null && older.sequence() == save.agreed() && !crowded ? older : newest;
        older = kept;
        newest = snapshot;
        newestBytes = store.size(snapshot.sequence());
        long keptSequence = kept == null ? 0 : kept.sequence();
        boolean keepsHistory = keepsHistory(save.isImage()) && !crowded;
        if (!keepsHistory) {
            ledger.setOldestCheckpoint(keptSequence);
        }
        deleteIf(sequence -> sequence != keptSequence && sequence != snapshot.sequence());
        if (kept != null && !keepsHistory) {
            release(kept);
        }

        return snapshot.sequence();
    }

    /**
     * Logs are trimmed to the older of two checkpoints, so freeing space takes a second save. That gives up the round before, so it
     * comes only once all ranks have saved. They run on meanwhile.
     */
    void saveOnceMore(Runnable save) {
        ledger.setReleasing(true);
        try {
            save.run();
        } finally {
            ledger.setReleasing(false);
        }
    }

    /** Comes once the others have saved too, and so have released messages. No rank then waits for this one's disk. */
    void afterSaves() {
        parts.sent().trim();
        log.disk().startForcingBlobs();
    }

    /** Whether the last save has had to force only the messages that were in flight, so that saving often is cheap. */
    boolean wasLight() {
        return wasLight;
    }

    /** A named folder keeps the whole execution of a program that is saved in images, until that fills half the quota. */
    boolean keepsHistory(boolean savesImages) {
        return savesImages && isNamed && ledger.oldestCheckpoint() == 0;
    }

    boolean hasReceivedAllSeen() {
        long[] consumed = toSave().consumed();
        return IntStream.range(0, consumed.length)
                .allMatch(peer -> consumed[peer] >= ledger.get(Ledger.Count.SEEN, peer));
    }

    void stop() {
        skipped.dropIf(sequence -> true);
    }

    void onNoRoom(DiskFullException cause) {
        if (!lastSaveFailed) {
            supervisor.warn(
                    "rank " + log.rank() + " has no room for a checkpoint, and goes on without: " + cause.getMessage()
                            + ". Raise mpi.vprotocol.max.size, or move mpi.vprotocol.dir to a larger disk.");
        }
        lastSaveFailed = true;
    }

    /**
     * The host's state, without the messages that have arrived but that the program has not seen. With them this checkpoint
     * would agree only with later checkpoints of their senders.
     */
    HostState seenByTheProgram() {
        HostState all = host.snapshot();
        List<HostState.Channel> channels = new ArrayList<>();
        for (HostState.Channel channel : all.channels()) {
            long seen = ledger.get(Ledger.Count.SEEN, channels.size());
            channels.add(seen >= channel.arrived() ? channel : new HostState.Channel(channel.sent(), seen, 0));
        }
        while (channels.size() < parts.below().directory().size()) {
            channels.add(new HostState.Channel(0, 0, 0));
        }
        List<Header> unmatched = all.unmatched().stream()
                .filter(message -> message.number < channels.get(message.peer).arrived())
                .toList();
        return new HostState(channels, all.receives(), unmatched);
    }

    private HostState toSave() {
        HostState state = seenByTheProgram();
        skipped.mark(state.unmatched());
        return state;
    }

    private @Nullable Snapshot write(Save save, long durableFrom, long inFlightFrom) {
        SetUp setUp = save.setUp();
        Snapshot previous = newest;
        try {
            unforced.beforeSave(supervisor.saveRounds().coversAllSeen());
            threads.onSave();
            skipped.beforeSave();
            if (previous == null) {
                parts.received().copySetUp(setUp.host());
            } else {
                raiseToConsumed(Ledger.Count.CONSUMED, previous);
            }
            HostState state = toSave();
            parts.events().logSkips(state.unmatched());
            Snapshot snapshot = new Snapshot(
                    store.newest() + 1,
                    save.isImage(),
                    setUp.point(),
                    setUp.clockLog(),
                    setUp.replayable() && files.allowsRestart() && supervisor.marksOutputExactly(),
                    parts.point(),
                    state,
                    capture.save(),
                    supervisor.markOutput(older == null ? new long[0] : older.output()),
                    save.files(),
                    durableFrom,
                    inFlightFrom,
                    ledger.revision(),
                    host.waitingSends());
            if (durableFrom == 0) {
                parts.sent().makeDurable();
            } else {
                parts.sent().makeDurableFrom(durableFrom);
            }
            log.writer(Journal.EVENTS).makeDurable();
            log.disk().force(log.rank());
            store(snapshot, save.writer(), wasLight && save.isImage() && unforced.addOwn());
            skipped.add(snapshot);
            lastSaveFailed = false;
            return snapshot;
        } catch (DiskFullException e) {
            onNoRoom(e);
            return null;
        }
    }

    private void store(Snapshot snapshot, Consumer<Checkpointer.Sink> rest, boolean forcesLater) {
        Consumer<Checkpointer.Sink> writer = out -> {
            skipped.write(snapshot.host().saved(), out);
            rest.accept(out);
        };
        while (true) {
            try {
                if (forcesLater) {
                    store.writeUnforced(snapshot, writer);
                } else {
                    store.write(snapshot, writer);
                }
                return;
            } catch (SkippedMessages.Unreadable e) {
                skipped.mark(snapshot.host().unmatched());
            } catch (DiskFullException e) {
                if (!skipped.leaveToSenders(snapshot.host().saved())) {
                    throw e;
                }
                skipped.mark(snapshot.host().unmatched());
            }
        }
    }

    private void deleteIf(LongPredicate unwanted) {
        skipped.dropIf(unwanted);
        store.deleteIf(unwanted);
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
}
