package vmpi.gather;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.cluster.ClusterLogs;
import vmpi.error.SurroundingsException;
import vmpi.job.JobFolder;
import vmpi.job.SavedSets;
import vmpi.memory.FileRemoval;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.job.Restarts;
import vmpi.vprotocol.remote.LogParts;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.undo.FailureText;
import vmpi.vprotocol.undo.Folders;
import vmpi.vprotocol.undo.JobChanges;

/**
 * Writes sets of checkpoints into the gather folder while the job runs, one at a time, on a thread of its own. A set is put
 * together and checked on this host's disk, and then copied. {@code mpirun}'s main thread calls it.
 */
final class SetWriter implements AutoCloseable {
    /** Ranks that save in a round have reported that by then. */
    private static final long ROUND_NS = TimeUnit.SECONDS.toNanos(2);

    /** A rank may trim, move or die while its logs are fetched, so the user hears only of so many misses in a row. */
    private static final int MISSES_TO_TELL = 3;

    private final JobFolder live;
    private final SavedSets sets;
    private final ClusterLogs logs;
    private final long spacingNs;
    private final Consumer<String> warnings;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();

    /** By peer: its newest checkpoint, that in the last complete round, and that when the last set was begun. */
    private final Map<Integer, Long> newest = new HashMap<>();

    private Map<Integer, Long> agreed = Map.of();
    private Map<Integer, Long> tried = Map.of();

    private @Nullable Draft draft;
    private long nextNs = System.nanoTime();
    private long allSavedNs;
    private int misses;

    /** By peer, the interval of its undo log at which the last set lies. */
    private volatile List<Long> intervals = List.of();

    SetWriter(JobFolder live, SavedSets sets, ClusterLogs logs, Duration interval, Consumer<String> warnings) {
        this.live = live;
        this.sets = sets;
        this.logs = logs;
        this.warnings = warnings;
        this.spacingNs = interval.toNanos() / 2;
    }

    void onCheckpoint(int peer, long checkpoint, long nowNs) {
        boolean before = haveAllSaved();
        newest.put(peer, checkpoint);
        allSavedNs = before ? allSavedNs : nowNs;
    }

    void onAgreed(Map<Integer, Long> checkpoints) {
        agreed = checkpoints;
    }

    /** The next set does not wait for its time. */
    void hurry(long nowNs) {
        nextNs = nowNs;
    }

    Map<Integer, Long> pinned() {
        return draft == null || draft.fetched ? Map.of() : draft.round;
    }

    /** The interval of a peer's undo log that the sets need; 0 for all. */
    long undoNeededFrom(int peer) {
        List<Long> known = intervals;
        return peer < known.size() ? known.get(peer) : 0;
    }

    void advance(long nowNs) {
        if (draft != null && draft.over) {
            Optional.ofNullable(draft.failure).ifPresent(warnings);
            misses = draft.miss == null ? 0 : misses + 1;
            if (misses == MISSES_TO_TELL) {
                warnings.accept(describe(draft.miss + ", " + misses + " times in a row"));
            }
            draft = null;
        }
        boolean hasRound = !agreed.isEmpty()
                && agreed.entrySet().stream().allMatch(each -> each.getValue() > tried.getOrDefault(each.getKey(), 0L));
        if (draft == null && nowNs - nextNs >= 0 && (hasRound || (haveAllSaved() && nowNs - allSavedNs > ROUND_NS))) {
            tried = hasRound ? agreed : Map.copyOf(newest);
            nextNs = nowNs + spacingNs;
            try {
                draft = new Draft(hasRound ? agreed : Map.of());
                thread.execute(draft);
            } catch (IOException e) {
                warnings.accept(describe(FailureText.of(e)));
            }
        }
    }

    /** No set that is under way will count, and the ranks' numbers will be used again. */
    void stop() {
        if (draft != null) {
            draft.cancel();
            draft = null;
        }
        newest.clear();
        agreed = Map.of();
        tried = Map.of();
        intervals = List.of();
        nextNs = System.nanoTime();
    }

    @Override
    public void close() {
        stop();
        thread.shutdownNow();
        try {
            thread.awaitTermination(ROUND_NS, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static String describe(String cause) {
        return "cannot gather the job's checkpoints: " + cause
                + ". The job goes on, and tries again with the next ones.";
    }

    private boolean haveAllSaved() {
        return !newest.isEmpty()
                && logs.peers().allMatch(peer -> newest.getOrDefault(peer, 0L) > tried.getOrDefault(peer, 0L));
    }

    /** Without a round it takes all of each rank's checkpoints, and looks for some that agree. */
    private final class Draft implements Runnable {
        final Map<Integer, Long> round;
        volatile boolean fetched;
        volatile boolean over;
        volatile @Nullable String failure;
        volatile @Nullable String miss;

        private final List<ClusterLogs.Source> sources = logs.sources();
        private final Path stage = Files.createTempDirectory(live.path(), "stage-");
        private final Restarts restarts = logs.restartsIn(stage);
        private volatile boolean cancelled;

        Draft(Map<Integer, Long> round) throws IOException {
            this.round = round;
        }

        synchronized void cancel() {
            cancelled = true;
        }

        @Override
        public void run() {
            try {
                List<Snapshot> cut = fetch();
                fetched = true;
                if (!cut.isEmpty()) {
                    store(cut);
                }
            } catch (IOException | DiskFullException | SurroundingsException e) {
                failure = describe(FailureText.of(e));
            } finally {
                FileRemoval.deleteQuietly(stage);
                over = true;
            }
        }

        private List<Snapshot> fetch() {
            try {
                for (int peer = 0; peer < sources.size() && !cancelled; peer++) {
                    sources.get(peer).fetch(round.getOrDefault(peer, LogParts.ALL), stage);
                }
                List<Snapshot> cut = cancelled ? List.of() : restarts.reduceToCheckpoints();
                miss = cut.isEmpty() ? "none agree with each other" : null;
                return cut;
            } catch (IOException | DamagedLogException e) {
                miss = FailureText.of(e);
                return List.of();
            }
        }

        private void store(List<Snapshot> cut) throws IOException {
            live.copyHistoryTo(stage, false);
            Path set = sets.begin();
            try {
                Folders.link(stage, set);
                synchronized (this) {
                    if (!cancelled) {
                        sets.commit(set, true);
                        intervals = cut.stream()
                                .map(saved ->
                                        JobChanges.intervalOf(saved.files().undo()))
                                .toList();
                    }
                }
            } finally {
                FileRemoval.deleteQuietly(set);
            }
        }
    }
}
