package vmpi.vprotocol.replay;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import vmpi.control.SaveRounds;
import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.timer.Timer;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.image.Images;
import vmpi.vprotocol.image.jvm.Obstacle;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * Decides when a program that knows nothing of checkpoints saves an image: when the interval has passed, when its logs have grown by enough, or when another rank or {@code mpirun} calls for it. What cannot be saved postpones the
 * save, which is tried again at a cost of about a hundredth of the time.
 */
final class Imaging implements Images.Keeper {

    /** So many save points in a row are tried at once, since a loop may have some at which a save is possible. */
    private static final int QUICK_TRIES = 16;

    private static final long SHORTEST_RETRY_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final EngineParts parts;
    private final ReplayProgress progress;
    private final ThreadOrder threads;
    private final RetainedCheckpoints retained;
    private final Images images;
    private final RankLog log;
    private final Supervisor supervisor;
    private final SaveRounds rounds;
    private final Timer timer;
    private final SaveInterval interval;
    private final CatchingUp catchingUp;
    private final Postponement postponement;
    private final SaveGrowth growth;
    private final Strides strides = new Strides();
    private final LongCall longCall = new LongCall();

    private Supplier<long[]> protocolState = () -> new long[0];
    private Consumer<long[]> onProtocolState = state -> {};
    private boolean running;
    private long dueNs;

    private volatile boolean grown;
    private volatile boolean hasSavePoints;
    private int quickTries;
    private boolean isInCall;

    /** How long the rank has stood still before this round's save: for its last image to reach the disk, and for the other ranks. */
    private long waitedNs;

    /** What the last save has spent on the program's files. */
    private long filesNs;

    /** When the next save was last scheduled, and how much had been logged by then. */
    private long scheduledNs;

    private long scheduledBytes;

    /** When a save that has been postponed is tried next. */
    private long retryNs;

    Imaging(
            EngineParts parts,
            ReplayProgress progress,
            ThreadOrder threads,
            RetainedCheckpoints retained,
            Images images) {
        this.parts = parts;
        this.progress = progress;
        this.threads = threads;
        this.retained = retained;
        this.images = images;
        this.log = parts.log();
        this.supervisor = parts.below().supervisor();
        this.rounds = supervisor.saveRounds();
        this.timer = parts.below().timer();
        Settings settings = parts.below().settings();
        this.interval = new SaveInterval(
                settings.get(LogLimits.CHECKPOINT_INTERVAL).toNanos(), settings.has(LogLimits.CHECKPOINT_INTERVAL));
        this.catchingUp = new CatchingUp(parts, progress);
        this.postponement = new Postponement(log, supervisor, timer);
        this.growth = new SaveGrowth(
                log.quota().limitBytes(), parts.below().directory().size());
        images.start(this, parts.below().gate());
    }

    void keep(Supplier<long[]> state, Consumer<long[]> onRestore) {
        protocolState = state;
        onProtocolState = onRestore;
    }

    /** What keeps the rank from saving; empty if nothing does. Any thread may ask. */
    String obstacle() {
        return postponement.obstacle();
    }

    void start() {
        running = images.areWanted();
        if (running) {
            log.ledger().setSavesImages();
            parts.state().files().onImages();
            rounds.join(() -> images.wakeAfter(0));
            Directory peers = parts.below().directory();
            schedule(
                    0,
                    !retained.keepsHistory(true)
                            && IntStream.range(0, peers.size())
                                    .allMatch(peer -> peer == peers.self() || peers.isLocal(peer)));
            // A rank that is killed again and again might otherwise never see its logs grow by a whole share.
            grown = isFilling();
            images.wakeAfter(0);
        }
    }

    void stop() {
        running = false;
    }

    /** A round is open, and the rank waits inside a call. */
    void onIdle() {
        strides.reset();
    }

    @Override
    public void restore() {
        Snapshot saved = requireNonNull(retained.newest());
        try {
            retained.jump(saved, in -> {
                Images.Below below = images.read(in);
                onProtocolState.accept(below.protocol());
                return below.requests();
            });
            images.withOwnStreams(() -> supervisor.resumeOutput(saved.output()));
            retained.goOnFrom(saved);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    @Override
    public void onSavePoint() {
        hasSavePoints = true;
        try {
            parts.below().gate().visit(this::consider);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    @Override
    public void onSavePointInCall() {
        if (longCall.onStep(parts.below().gate().calls(), timer.nowNs())) {
            isInCall = true;
            try {
                onSavePoint();
            } finally {
                isInCall = false;
            }
        } else {
            images.wakeAfter(0);
        }
    }

    private void consider() {
        if (!running || !images.areWanted()) {
            return;
        }
        if (grown && isTooEarly()) {
            grown = false;
            log.quota().afterWriting(SaveGrowth.STEP_BYTES, this::onGrown);
        }
        boolean due = grown || rounds.isCalled() || timer.nowNs() - dueNs >= 0;
        if (log.isStopped()) {
            decline();
        } else if (strides.passes(timer.nowNs())) {
            images.wakeAfter(0);
        } else if (catchingUp.isBehind()) {
            images.wakeAfter(due ? 0 : dueNs - timer.nowNs());
        } else if (due || (!obstacle().isEmpty() && timer.nowNs() - retryNs >= 0)) {
            attempt(due);
        } else {
            sleep();
        }
    }

    /** The size of the first image is not known beforehand. Later ones are part of the growth that has been scheduled. */
    private boolean isTooEarly() {
        long savedBytes = parts.state().files().unforcedBytes() + (retained.newest() == null ? images.heapBytes() : 0);
        return !isFilling() && growth.isTooEarly(log.writtenBytes() - scheduledBytes, savedBytes);
    }

    private boolean isFilling() {
        return log.quota().usedBytes() > log.quota().limitBytes() / 4;
    }

    /** A save that is made up for later is made alone. Otherwise each try would have all the other ranks save too. */
    private void attempt(boolean together) {
        long beganNs = timer.nowNs();
        try {
            check();
        } catch (Obstacle found) {
            longCall.forget();
            // The program's next save point may serve, so the round is not declined from inside a call.
            if (isInCall || (together && ++quickTries < QUICK_TRIES)) {
                postponement.note(found, false);
                images.wakeAfter(0);
            } else {
                postpone(found, together, beganNs);
            }
            return;
        }
        long agreed = together ? rounds.gather(retained.hasReceivedAllSeen()) : 0;
        long gatheredNs = timer.nowNs();
        waitedNs += gatheredNs - beganNs;
        if (agreed == SaveRounds.GO_ON) {
            strides.begin(gatheredNs);
            images.wakeAfter(0);
            return;
        }
        try {
            long saved = save(agreed);
            boolean savesAgain = retained.isAskedToRelease();
            postponement.end();
            rounds.finish(saved);
            if (savesAgain) {
                retained.saveOnceMore(this::saveAlone);
            }
            retained.afterSaves();
            // The round lasts until its slowest rank has saved, so all come to the same interval.
            schedule(timer.nowNs() - gatheredNs, retained.wasLight());
            sleep();
        } catch (Obstacle found) {
            if (together) {
                rounds.finish(0);
            }
            postpone(found, together, gatheredNs);
        }
    }

    private void saveAlone() {
        try {
            save(0);
        } catch (Obstacle found) {
            // The next round frees the space.
        }
    }

    private void check() {
        Obstacle.require(threads.allowsSave(false, reason -> {}), "another thread uses MPI");
        images.check();
        retained.prepareForRound();
    }

    private long save(long agreed) {
        long[] saved = {0};
        try (Images.Draft draft =
                images.draft(new Images.Below(parts.below().host().underWay(), protocolState.get()))) {
            long beganNs = timer.nowNs();
            Snapshot.Files files = parts.state()
                    .files()
                    .saveForImage()
                    .orElseThrow(() -> new Obstacle("it has yet to repeat a change to a file"));
            filesNs = timer.nowNs() - beganNs;
            images.withOwnStreams(() -> saved[0] = retained.save(
                    new RetainedCheckpoints.Save(RetainedCheckpoints.SetUp.NONE, true, files, agreed, draft::write)));
        } catch (DiskFullException e) {
            retained.onNoRoom(e);
        }
        Obstacle.require(saved[0] > 0, "the disk has no room for it");
        return saved[0];
    }

    private void postpone(Obstacle found, boolean wasDue, long beganNs) {
        long nowNs = timer.nowNs();

        retryNs = nowNs + Math.max(SHORTEST_RETRY_NS, SaveInterval.COST_FACTOR * (nowNs - beganNs));
        postponement.note(found, isFilling());
        if (wasDue) {
            if (grown && !rounds.isCalled()) {
                rounds.callOthers();
            }
            schedule(0, false);
            decline();
        }
        sleep();
    }

    private void decline() {
        if (rounds.isCalled()) {
            rounds.finish(0);
        }
    }

    private void schedule(long costNs, boolean savesAreLight) {
        quickTries = 0;
        strides.reset();
        grown = false;
        long nowNs = timer.nowNs();
        dueNs = nowNs + interval.after(costNs, Math.min(costNs, filesNs));
        long pauseNs = costNs == 0 ? 0 : costNs + waitedNs;
        double bytesPerNs = (log.writtenBytes() - scheduledBytes) / (double) Math.max(1, nowNs - pauseNs - scheduledNs);
        waitedNs = 0;
        scheduledNs = nowNs;
        scheduledBytes = log.writtenBytes();
        log.quota()
                .afterWriting(growth.next(pauseNs, retained.newestBytes(), savesAreLight, bytesPerNs), this::onGrown);
    }

    /** Any thread that logs may come here. A rank that stays inside one call cannot save, but its receivers may free its log. */
    private void onGrown() {
        log.quota().afterWriting(growth.mostBytes(), this::onGrown);
        if (grown && running && images.areWanted() && !progress.isReplaying()) {
            rounds.callOthers();
        }
        grown = true;
        images.wakeAfter(0);
        if (!hasSavePoints
                && images.areWanted()
                && log.quota().usedBytes() > log.quota().limitBytes() / 2) {
            postponement.note(new Obstacle("it calls MPI only from classes that are not on the class path"), true);
        }
    }

    private void sleep() {
        long nowNs = timer.nowNs();
        images.wakeAfter(obstacle().isEmpty() ? dueNs - nowNs : Math.min(dueNs - nowNs, retryNs - nowNs));
    }
}
