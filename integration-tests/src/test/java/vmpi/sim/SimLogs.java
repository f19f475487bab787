package vmpi.sim;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.Logs;
import vmpi.vprotocol.job.Restarts;
import vmpi.vprotocol.undo.FilesByHost;

/** The logs as {@code mpirun} uses them. If the program uses files, a restart of the whole job undoes those. */
final class SimLogs implements Logs {
    private final Job job;
    private final JobLogs logs;
    private final Consumer<Boolean> onRewound;
    private final List<Integer> unprotected = new ArrayList<>();

    /** Null unless the program uses files. */
    private final Restarts restarts;

    /** {@code onRewound} is told whether the job restarts from checkpoints. */
    SimLogs(Job job, Consumer<Step> steps, Consumer<Boolean> onRewound) {
        this.job = job;
        this.onRewound = onRewound;
        this.logs =
                new JobLogs(() -> new SimDisk(job.storage, job.scheduler, steps), job.plan.ranks(), job.plan.limits());
        this.restarts = job.plan.files() ? openRestarts(steps) : null;
    }

    /** What a resume does first, when it finds that the machine has been restarted. */
    static void notePowerCut(Job job) {
        new SimLogs(job, step -> {}, fromCheckpoints -> {}).restarts.notePowerCut(job.volume.nowNs());
    }

    @Override
    public void grow(int peers) {
        logs.grow(peers);
    }

    @Override
    public long calls(int rank) {
        return logs.calls(rank);
    }

    @Override
    public long checkpoints(int rank) {
        return logs.checkpoints(rank);
    }

    @Override
    public Optional<String> obstacle(IntPredicate crashed, IntPredicate initialized) {
        return logs.obstacle(crashed, initialized);
    }

    @Override
    public Optional<String> obstacleToResume() {
        return restarts == null
                ? logs.obstacleToResume()
                : restarts.obstacleToResume().or(logs::obstacleToResume);
    }

    @Override
    public void onUnprotected(int rank) {
        unprotected.add(rank);
    }

    @Override
    public boolean rewind(boolean tryCheckpoints) {
        boolean fromCheckpoints = restarts == null ? logs.rewind(tryCheckpoints) : rewindWithFiles(tryCheckpoints);
        onRewound.accept(fromCheckpoints);
        return fromCheckpoints;
    }

    private Restarts openRestarts(Consumer<Step> steps) {
        Path folder = new SimFileSystem(job.volume, steps).getPath(Volume.JOB);
        return new Restarts(logs, folder, FilesByHost.local(folder, job.volume::nowNs), job::note);
    }

    private boolean rewindWithFiles(boolean tryCheckpoints) {
        unprotected.forEach(restarts::assumeChangesIfUnlogged);
        unprotected.clear();
        Map<String, Entry.Bytes> before = job.volume.tree();
        boolean fromCheckpoints =
                restarts.rewind(tryCheckpoints, job.dice.nextInt(4) == 0, (checkpoints, toTheStart) -> {});
        if (!job.volume.tree().equals(before)) {
            job.tally.count(Tally.UNDOS);
            job.tally.count(Tally.UNDOS + (fromCheckpoints ? ", to checkpoints" : ", to the top"));
        }
        return fromCheckpoints;
    }
}
