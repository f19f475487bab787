package vmpi.vprotocol.job;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.job.RestartBackup.Phase;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.undo.CannotUndoException;
import vmpi.vprotocol.undo.ChangedFlag;
import vmpi.vprotocol.undo.FailureText;
import vmpi.vprotocol.undo.FilesByHost;
import vmpi.vprotocol.undo.HostFiles;
import vmpi.vprotocol.undo.JobChanges;
import vmpi.vprotocol.undo.LocalHostFiles;
import vmpi.vprotocol.undo.MissingTallies;
import vmpi.vprotocol.undo.Plan;

/**
 * Restarts of the whole job, on the logs in one folder and the files on every host. A restart undoes the program's files
 * and cuts the logs back, but sets aside what it removes. That is dropped once the new run has got further than the old,
 * and put back if the job ends before. A kill at any point leaves work that the next {@code mpirun} finishes.
 *
 * <p>Its methods throw {@link CannotUndoException}, and no rank may be running, unless they say otherwise.
 */
public final class Restarts {
    /** Is run once a restart is known to be possible, before anything is changed. */
    public interface BeforeChange {
        /**
         * Is told where the job goes back to.
         *
         * @param checkpoints the one that each rank restarts from; none for the top
         * @param toTheStart whether any rank goes back to before its undo log began
         */
        void run(List<Long> checkpoints, boolean toTheStart) throws IOException;
    }

    private final JobLogs logs;
    private final Path folder;
    private final FilesByHost filesByHost;
    private final Consumer<String> tell;

    public Restarts(JobLogs logs, Path folder, FilesByHost filesByHost, Consumer<String> tell) {
        this.logs = logs;
        this.folder = folder;
        this.filesByHost = filesByHost;
        this.tell = tell;
    }

    /** Whether a job's folder holds logs that have been set aside, or a restart that is unfinished. */
    public static boolean existIn(Path folder) {
        return RestartBackup.existIn(folder);
    }

    /** The host has been switched off under the job, and has been running again since this time. */
    public void notePowerCut(long powerBackNs) {
        try (Disk disk = logs.openDisk()) {
            JobChanges.notePowerCut(disk, logs.ranks(), powerBackNs);
        }
    }

    /** A rank has run. If it has had no room for an undo log, it may have changed any file. */
    public void assumeChangesIfUnlogged(int rank) {
        try (Disk disk = logs.openDisk()) {
            if (!disk.list(rank).contains(Item.UNDO_SLOTS.fileName())) {
                ChangedFlag.raise(folder, rank);
            }
        } catch (DiskFullException e) {
            throw cannotRestart("rank " + rank + " has had no room for an undo log");
        }
    }

    /** Why the ranks cannot simply be replayed, as far as the program's files go. */
    public Optional<String> obstacleToResume() {
        try (Disk disk = logs.openDisk()) {
            if (unfinished().isPresent()) {
                return Optional.of("a restart of the whole job was cut short");
            }
            JobChanges changes = new JobChanges(disk, folder, logs.ranks(), filesByHost);
            Optional<String> uncertainty = changes.doubt();
            return uncertainty.isPresent()
                    ? uncertainty
                    : changes.shortFile(changes.sinceLastCheckpoints(logs::newestUndoMark));
        } catch (IOException e) {
            return Optional.of("its files cannot be checked: " + FailureText.of(e));
        }
    }

    /** Whether a restart would find checkpoints that agree. */
    public boolean hasCheckpoints() throws IOException {
        return !findCut().isEmpty();
    }

    /** Cuts a copy of the logs back to checkpoints that agree, and returns those; none if there are none. It touches no file of the program's. */
    public List<Snapshot> reduceToCheckpoints() throws IOException {
        List<Snapshot> cut = findCut();
        logs.rewindTo(cut);
        return cut;
    }

    private List<Snapshot> findCut() throws IOException {
        try (Disk disk = logs.openDisk()) {
            return logs.findCut(new JobChanges(disk, folder, logs.ranks(), filesByHost)::mustStepBack)
                    .orElse(List.of());
        }
    }

    /**
     * As {@link Logs#rewind}.
     *
     * @param keepOld whether the logs are worth setting aside
     *
     */
    public boolean rewind(boolean tryCheckpoints, boolean keepOld, BeforeChange beforeChange) {
        try (Disk disk = logs.openDisk()) {
            JobChanges changes = new JobChanges(disk, folder, logs.ranks(), filesByHost);
            Optional<RestartBackup> unfinished = unfinished();
            if (unfinished.isPresent()) {
                RestartBackup restart = unfinished.get();
                boolean undoing = restart.phase() == Phase.UNDOING;
                return finish(restart, changes, undoing ? plan(changes, restart.intervals()) : List.of());
            }
            List<Snapshot> cut =
                    tryCheckpoints ? logs.findCut(changes::mustStepBack).orElse(List.of()) : List.of();
            logs.force(cut);
            List<Long> point = cut.isEmpty()
                    ? changes.top()
                    : cut.stream()
                            .map(own -> JobChanges.intervalOf(own.files().undo()))
                            .toList();
            List<Plan> plans = plan(changes, point);
            check(plans, HostFiles.NO_UNDO);
            beforeChange.run(
                    cut.stream().map(Snapshot::sequence).toList(), !Collections.disjoint(point, changes.top()));
            return finish(begin(cut, point, plans, keepOld), changes, plans);
        } catch (IOException | DiskFullException | DamagedLogException | InvalidPathException e) {
            throw cannotRestart(FailureText.of(e));
        }
    }

    /**
     * Drops what has been set aside if the ranks, which may be running, have together finished more calls than they had
     * then. Returns whether it has.
     */
    public boolean dropIfReplaced(long calls) throws IOException {
        List<RestartBackup> all = RestartBackup.all(folder);
        boolean replaced = !all.isEmpty()
                && last(all).phase() == Phase.RUNNING
                && calls > all.get(0).calls();
        if (replaced || all.isEmpty()) {
            drop();
        }
        return replaced;
    }

    /** The job has succeeded, so nothing will be undone any more. */
    public void dropAll() throws IOException {
        drop();
        forgetChanges();
    }

    /** Whether a {@link #putBack} has been cut short. */
    public boolean isPuttingBack() throws IOException {
        List<RestartBackup> all = RestartBackup.all(folder);
        return !all.isEmpty() && last(all).phase().compareTo(Phase.RUNNING) > 0;
    }

    /** Makes logs and files as they were before the restarts. Returns false if there is nothing to go back to. */
    public boolean putBack() throws IOException {
        List<RestartBackup> all = RestartBackup.all(folder);
        if (all.isEmpty() || unfinished().isPresent()) {
            return false;
        }
        for (int i = all.size() - 1; i >= 0; i--) {
            if (!takeBack(all.get(i))) {
                drop();
                return false;
            }
        }
        drop();
        return true;
    }

    private RestartBackup begin(List<Snapshot> cut, List<Long> point, List<Plan> plans, boolean keepOld)
            throws IOException {
        long calls = IntStream.range(0, logs.ranks()).mapToLong(logs::calls).sum();
        dropIfReplaced(calls);
        List<RestartBackup> earlier = RestartBackup.all(folder);
        long number =
                earlier.isEmpty() ? LocalHostFiles.epochNs() : last(earlier).number() + 1;
        boolean kept = (keepOld || !earlier.isEmpty()) && keepForRedo(number, plans);
        RestartBackup restart = RestartBackup.in(
                folder,
                number,
                cut.stream().map(Snapshot::sequence).toList(),
                point,
                calls,
                kept ? plans.size() : RestartBackup.NOT_KEPT);
        restart.create(logs.ranks());
        return restart;
    }

    private boolean keepForRedo(long number, List<Plan> plans) throws IOException {
        for (Plan plan : plans) {
            if (!plan.hostFiles().keepForRedo(number, plan.targets())) {
                tell.accept(
                        "there is no room to keep what the restart removes from the program's files, so it is final.");
                return false;
            }
        }
        return true;
    }

    private boolean finish(RestartBackup restart, JobChanges changes, List<Plan> plans) throws IOException {
        for (Plan plan : plans) {
            plan.carryOut();
        }
        restart.enter(Phase.CUTTING);
        if (restart.checkpoints().isEmpty()) {
            forgetChanges();
            logs.eraseAll();
        } else {
            changes.rewind(restart.intervals(), logs.limits());
            logs.rewindTo(logs.snapshots(restart.checkpoints()));
        }
        MissingTallies.clear(folder);
        if (restart.isKept()) {
            restart.enter(Phase.RUNNING);
        } else {
            drop();
        }
        return !restart.checkpoints().isEmpty();
    }

    /** Returns false, with nothing changed, if the new run has gone too far for that. */
    private boolean takeBack(RestartBackup restart) throws IOException {
        if (restart.phase().compareTo(Phase.RETURNING) <= 0) {
            try (Disk disk = logs.openDisk()) {
                JobChanges changes = new JobChanges(disk, folder, logs.ranks(), filesByHost);
                if (changes.hasOutlived(restart.intervals())) {
                    return false;
                }
                List<Plan> plans = plan(changes, restart.intervals());
                if (restart.phase() == Phase.RUNNING) {
                    checkRedo(restart, plans);
                    restart.enter(Phase.RETURNING);
                }
                for (Plan plan : plans) {
                    plan.carryOut();
                }
                restart.enter(Phase.REDOING);
            }
        }
        if (restart.phase() == Phase.REDOING) {
            for (HostFiles hostFiles : filesByHost.all()) {
                hostFiles.redo(restart.number());
            }
            restart.enter(Phase.RESTORING);
        }
        forgetChanges();
        logs.eraseAll();
        restart.restoreLogs(logs.ranks());
        restart.remove();
        return true;
    }

    private void checkRedo(RestartBackup restart, List<Plan> plans) throws IOException {
        int hosts = 0;
        for (HostFiles hostFiles : filesByHost.all()) {
            hosts += hostFiles.canRedo(restart.number()) ? 1 : 0;
            if (plans.stream().noneMatch(plan -> plan.hostFiles().equals(hostFiles))) {
                refuseIf(hostFiles.check(List.of(), restart.number()));
            }
        }
        if (hosts < restart.redoHosts()) {
            throw new IOException("a host that has kept the program's old files does not answer");
        }
        check(plans, restart.number());
    }

    private static List<Plan> plan(JobChanges changes, List<Long> point) throws IOException {
        refuseIf(changes.obstacle(point));
        return changes.plan(point);
    }

    private static void check(List<Plan> plans, long thenRedone) throws IOException {
        for (Plan plan : plans) {
            refuseIf(plan.hostFiles().check(plan.targets(), thenRedone));
            plan.verify();
        }
    }

    private static void refuseIf(Optional<String> obstacle) throws IOException {
        if (obstacle.isPresent()) {
            throw new IOException(obstacle.get());
        }
    }

    private CannotUndoException cannotRestart(String reason) {
        boolean begun;
        try {
            begun = unfinished().isPresent();
        } catch (IOException e) {
            begun = true;
        }
        return new CannotUndoException(
                "the whole job cannot be restarted: " + reason + ".\n"
                        + (begun
                                ? "The program's files may be partly put back. Remove the cause, and mpirun --resume finishes that."
                                : "No file, log or checkpoint has been changed. Remove the cause and resume the job, or run it anew."));
    }

    private Optional<RestartBackup> unfinished() throws IOException {
        List<RestartBackup> all = RestartBackup.all(folder);
        return all.isEmpty() || last(all).phase().compareTo(Phase.RUNNING) >= 0
                ? Optional.empty()
                : Optional.of(last(all));
    }

    private void drop() throws IOException {
        RestartBackup.removeAll(folder);
        for (HostFiles hostFiles : filesByHost.all()) {
            hostFiles.dropRedo();
        }
    }

    private void forgetChanges() throws IOException {
        for (HostFiles hostFiles : filesByHost.all()) {
            hostFiles.forgetChanges();
        }
    }

    private static RestartBackup last(List<RestartBackup> all) {
        return all.get(all.size() - 1);
    }
}
