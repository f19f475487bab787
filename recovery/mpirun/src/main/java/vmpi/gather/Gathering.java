package vmpi.gather;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import vmpi.cluster.ClusterLogs;
import vmpi.cluster.Reserve;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.job.GatherFolder;
import vmpi.job.JobFolder;
import vmpi.job.SavedSets;
import vmpi.mca.Settings;
import vmpi.memory.FileRemoval;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.RankFolders;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.undo.Folders;
import vmpi.vprotocol.undo.GatheredUndo;
import vmpi.vprotocol.undo.LocalHostFiles;
import vmpi.vprotocol.undo.MissingTallies;

/** Keeps a job's {@link GatherFolder} up to date, and gives a restart what is in it. {@code mpirun}'s main thread calls it. */
public final class Gathering implements Reserve, AutoCloseable {
    private static final Duration BEAT = Duration.ofSeconds(1);

    private final GatherFolder folder;
    private final JobFolder live;
    private final ClusterLogs logs;
    private final LogLimits limits;
    private final SetWriter writer;
    private final ScheduledExecutorService beats = Executors.newSingleThreadScheduledExecutor();

    /** When the run before this one may last have changed a file; empty once this one may have. */
    private Optional<Instant> earlierChange;

    private boolean putBack;

    public Gathering(
            GatherFolder folder, JobFolder live, ClusterLogs logs, Settings settings, Consumer<String> warnings)
            throws IOException {
        this.folder = folder;
        this.live = live;
        this.logs = logs;
        this.limits = LogLimits.of(settings);
        this.earlierChange = folder.lastChange();
        this.writer = new SetWriter(live, folder.sets(), logs, settings.get(LogLimits.CHECKPOINT_INTERVAL), warnings);
    }

    public GatherFolder folder() {
        return folder;
    }

    /**
     * Call it before any rank starts.
     *
     * @param outliving for how long ranks may run on after {@code mpirun} is gone
     */
    public void start(Duration outliving) throws IOException {
        folder.follow(live.path());
        var unused = beats.scheduleWithFixedDelay(() -> beat(outliving), 0, BEAT.toMillis(), TimeUnit.MILLISECONDS);
    }

    public void onStarted() {
        earlierChange = Optional.empty();
    }

    public void onCheckpoint(int peer, long checkpoint) {
        writer.onCheckpoint(peer, checkpoint, System.nanoTime());
    }

    public void onAgreed(Map<Integer, Long> checkpoints) {
        writer.onAgreed(checkpoints);
    }

    /** The user has asked for a save. */
    public void hurry() {
        writer.hurry(System.nanoTime());
    }

    public Map<Integer, Long> pinned() {
        return writer.pinned();
    }

    public void advance() {
        writer.advance(System.nanoTime());
    }

    /** Gathers the logs of a resumed job at once if the folder lacks them: the job was not gathered before, or has been put back. */
    public void coverEarlierRun() throws IOException {
        boolean lacksLogs =
                putBack || (earlierChange.isEmpty() && folder.sets().all().isEmpty());
        if (lacksLogs && writeAll(false, true).isEmpty()) {
            folder.forgetUndo();
        }
    }

    /** Returns {@link Notice.UndoKept#neededFrom}. */
    public long keepUndo(int peer, Report.UndoFrame frame) throws IOException {
        GatheredUndo.append(folder.undoLogOf(peer), frame);
        return writer.undoNeededFrom(peer);
    }

    @Override
    public boolean hasCheckpoints() throws IOException {
        writer.stop();
        for (Path set : folder.sets().all()) {
            if (logs.logsIn(set).checkpoints(0) > 0) {
                return true;
            }
        }
        return false;
    }

    /** Whichever set it is, the undo logs must be the latest. */
    @Override
    public void load(Check usable) throws IOException {
        writer.stop();
        Instant now = Instant.now();
        List<Path> sets = folder.sets().all();
        Iterator<Path> candidates = sets.iterator();
        do {
            logs.eraseAll();
            if (candidates.hasNext()) {
                GatherFolder.copyLogs(candidates.next(), live.path());
            }
            for (int peer : logs.peers().toArray()) {
                restoreUndo(peer, sets);
            }
            MissingTallies.noteUntil(
                    live.path(), earlierChange.filter(now::isAfter).orElse(now));
        } while (!usable.holds() && candidates.hasNext());
    }

    /** A restart from the top would undo the files that a set goes with, and only the hosts' disks could take that back. */
    @Override
    public void beforeRestart(List<Long> checkpoints) throws IOException {
        writer.stop();
        for (Path set : folder.sets().all()) {
            if (checkpoints.isEmpty() && SavedSets.hasOnlyCheckpoints(set)) {
                throw new IOException(
                        "it cannot go on from its gathered checkpoints, and a start from the top would destroy them. "
                                + "To allow that, remove " + set);
            }
        }
        removeSetsAfter(checkpoints);
    }

    private void removeSetsAfter(List<Long> checkpoints) throws IOException {
        folder.sets()
                .remove(folder.sets().all().stream()
                        .filter(set -> checkpoints.isEmpty()
                                || IntStream.range(0, checkpoints.size())
                                        .anyMatch(peer -> logs.logsIn(set).checkpoints(peer) > checkpoints.get(peer)))
                        .toList());
    }

    /** The logs from before a restart have been put back, with which no later checkpoint goes. */
    public void onPutBack() throws IOException {
        writer.stop();
        removeSetsAfter(List.of());
        putBack = true;
    }

    /**
     * Gathers all of the logs, now that no rank runs. Returns the ranks whose logs are lost; if there are any, the folder stays as it is.
     *
     * @param resumable whether the job may go on later
     */
    public List<Integer> finish(boolean resumable, boolean succeeded) throws IOException {
        close();
        List<Integer> lost = writeAll(!resumable, !succeeded);
        if (lost.isEmpty()) {
            folder.noteComplete();
        }
        if (succeeded) {
            dropWhatARestartNeeds(lost.isEmpty());
        }
        return lost;
    }

    @Override
    public void close() {
        beats.shutdownNow();
        writer.close();
    }

    private List<Integer> writeAll(boolean settle, boolean withKeptFiles) throws IOException {
        Path set = folder.sets().begin();
        Path stage = Files.createTempDirectory(live.path(), "stage-");
        try {
            List<Integer> lost = new ArrayList<>();
            for (int peer : logs.peers().toArray()) {
                if (!logs.gather(peer, stage)) {
                    lost.add(peer);
                } else if (lost.isEmpty()) {
                    moveOn(stage, set, settle);
                }
            }
            if (lost.isEmpty()) {
                live.copyHistoryTo(stage, settle);
                moveOn(stage, set, false);
                if (withKeptFiles) {
                    logs.gatherKept(set);
                }
                folder.sets().commit(set, false);
            }
            return lost;
        } finally {
            FileRemoval.deleteQuietly(set);
            FileRemoval.deleteQuietly(stage);
        }
    }

    private void beat(Duration outliving) {
        try {
            folder.noteRunningUntil(Instant.now().plus(BEAT.multipliedBy(3)).plus(outliving));
        } catch (IOException e) {
            // A restart from the folder would then take the job's latest changes for someone else's, and stop.
        }
    }

    private void restoreUndo(int peer, List<Path> sets) throws IOException {
        try (FileDisk disk = new FileDisk(live.path())) {
            if (Files.exists(folder.undoLogOf(peer))) {
                GatheredUndo.restore(folder.undoLogOf(peer), disk, peer, limits);
            } else if (sets.size() > 1) {
                RankFolders.replaceUndoLog(sets.get(0), live.path(), peer);
            }
        }
    }

    /** One rank's logs at a time pass through this host's disk. */
    private void moveOn(Path stage, Path set, boolean settle) throws IOException {
        if (settle) {
            logs.logsIn(stage).settle();
        }
        for (Path entry : Folders.list(stage)) {
            Folders.link(entry, set.resolve(entry.getFileName()));
            FileRemoval.delete(entry);
        }
    }

    private void dropWhatARestartNeeds(boolean hasLogs) throws IOException {
        folder.sets().remove(folder.sets().all().stream().skip(hasLogs ? 1 : 0).toList());
        folder.forgetUndo();
        new LocalHostFiles(folder.path(), LocalHostFiles::epochNs).forgetChanges();
    }
}
