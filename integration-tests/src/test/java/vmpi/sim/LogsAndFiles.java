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

/** What {@code mpirun} asks of the logs of a job that uses files. A restart of the whole job undoes those. */
final class LogsAndFiles implements Logs {
    private final Job job;
    private final JobLogs logs;
    private final Restarts restarts;
    private final List<Integer> unprotected = new ArrayList<>();

    LogsAndFiles(Job job, JobLogs logs, Consumer<Step> steps) {
        Path folder = new SimFileSystem(job.volume, steps).getPath(Volume.JOB);
        this.job = job;
        this.logs = logs;
        this.restarts = new Restarts(logs, folder, FilesByHost.local(folder, job.volume::nowNs), job::note);
    }

    /** What a resume does first, when it finds that the machine has been restarted. */
    static void notePowerCut(Job job) {
        JobLogs logs = new JobLogs(
                () -> new SimDisk(job.storage, job.scheduler, step -> {}), job.plan.ranks(), job.plan.limits());
        new LogsAndFiles(job, logs, step -> {}).restarts.notePowerCut(job.volume.nowNs());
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
        return restarts.obstacleToResume().or(logs::obstacleToResume);
    }

    @Override
    public void onUnprotected(int rank) {
        unprotected.add(rank);
    }

    @Override
    public boolean rewind(boolean tryCheckpoints) {
        unprotected.forEach(restarts::mistrustIfUnlogged);
        unprotected.clear();
        Map<String, Entry.Bytes> before = job.volume.tree();
        boolean fromCheckpoints = restarts.rewind(tryCheckpoints, job.dice.nextInt(4) == 0, toTheStart -> {});
        if (!job.volume.tree().equals(before)) {
            job.tally.count(Tally.UNDOS);
            job.tally.count(Tally.UNDOS + (fromCheckpoints ? ", to checkpoints" : ", to the top"));
        }
        return fromCheckpoints;
    }
}
