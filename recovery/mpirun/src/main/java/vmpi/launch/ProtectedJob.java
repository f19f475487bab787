package vmpi.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;
import vmpi.cluster.ClusterHost;
import vmpi.cluster.ClusterLogs;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.Hosts;
import vmpi.error.Shell;
import vmpi.error.Surroundings;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.job.Milestone;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.output.Console;
import vmpi.vprotocol.ProtocolComponent;
import vmpi.vprotocol.VLayer;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.undo.ChangedFlag;
import vmpi.vprotocol.undo.FailureText;
import vmpi.vprotocol.undo.UnloggedPeriod;

/** {@code mpirun}'s hold on a protected job's folder. */
final class ProtectedJob {
    private final JobFolder folder;
    private final NameService names;
    private final Hosts hosts;
    private final HostAssignment seating;
    private final Console console;
    private final ClusterLogs logs;
    private final EarlierRun earlierRun;
    private JobSpec spec;
    private @Nullable JobFolder gathered;

    ProtectedJob(
            JobFolder folder, JobSpec spec, NameService names, Hosts hosts, HostAssignment seating, Console console) {
        this.folder = folder;
        this.spec = spec;
        this.names = names;
        this.hosts = hosts;
        this.seating = seating;
        this.console = console;
        this.logs = new ClusterLogs(
                hosts, seating, folder.path(), spec.settings(), this::record, this::guardUnloggedFiles, this::tell);
        this.earlierRun = new EarlierRun(logs, folder.path(), this::tell);
    }

    /** Whether these settings select a protocol that can replay a rank. */
    static boolean isWanted(Settings settings) {
        return VLayer.select(settings).filter(ProtocolComponent::logs).isPresent();
    }

    /** Opens the folders of all hosts, and returns the job with its quota. */
    JobSpec open(JobRecord.@Nullable Places earlier, @Nullable Path gatherIn) {
        if (gatherIn != null) {
            gathered = gatherIn.equals(folder.path())
                    ? folder
                    : JobFolder.create(Settings.DEFAULTS.with(JobFolder.DIR, gatherIn));
        }
        long share = logs.open(earlier);
        if (!spec.settings().has(LogLimits.MAX_SIZE)) {
            spec = spec.with(spec.settings().with(LogLimits.MAX_SIZE, share));
        }
        record();
        watchPower();
        if (earlier != null) {
            earlierRun.onEnd(true);
            earlierRun.requireNotHalfPutBack();
        }
        return spec;
    }

    /** The job as its ranks are to be started now. */
    JobSpec spec() {
        return spec;
    }

    String describePlaces() {
        Set<String> others = new TreeSet<>(logs.places().folders().values());
        return folder.path()
                + (others.isEmpty()
                        ? ""
                        : ", and on each other host in a folder such as "
                                + others.iterator().next());
    }

    /** Whether the logs are again those from before a restart of the whole job, which has shown other output meanwhile. */
    boolean wasPutBack() {
        return earlierRun.wasPutBack();
    }

    ClusterLogs logs() {
        return logs;
    }

    /** Moves a lost host's ranks, and returns a sentence, after a space, that says where to. */
    String evacuate(ClusterHost lost, List<Integer> running) {
        List<Integer> peers = seating.peersOn(lost);
        // A rank that is about to be started has its next incarnation already.
        logs.evacuate(lost, peer -> names.incarnation(peer) + (running.contains(peer) ? 1 : 0));
        return peers.isEmpty()
                ? ""
                : peers.stream()
                        .map(peer -> "rank " + peer + " to " + seating.of(peer).host())
                        .collect(Collectors.joining(", ", " Moving ", "."));
    }

    /** A full disk must not end the job, so this and {@link #note} only try. Neither is needed to replay a rank. */
    void record() {
        record(folder, logs.places(), OptionalInt.empty());
    }

    void onChangesFiles(int peer) {
        try {
            ChangedFlag.raise(folder.path(), peer);
        } catch (DiskFullException e) {
            // The rank's own host has the flag too.
        }
    }

    void markDynamic(int peers) throws IOException {
        folder.markDynamic(peers);
    }

    void note(String text) {
        try {
            folder.note(text);
        } catch (IOException e) {
            // The user has seen it.
        }
    }

    void note(int peer, Milestone.Kind kind, long value) {
        if (kind == Milestone.Kind.CHECKPOINT) {
            earlierRun.onProgress(peer);
        }
        try {
            folder.note(new Milestone(System.currentTimeMillis(), peer, kind, value));
        } catch (IOException e) {
            // Only reports need it.
        }
    }

    /** Removes the folders or leaves them ready for reading, once every rank has ended. */
    void close(int status, boolean cutShort, int culprit) throws IOException {
        if (status == 0) {
            earlierRun.onSuccess();
        }
        boolean putBack = status != 0 && earlierRun.onEnd(cutShort);
        OptionalInt outcome = cutShort ? OptionalInt.empty() : OptionalInt.of(status);
        record(folder, logs.places(), outcome);
        JobFolder kept = gathered != null && gather(gathered, outcome) ? gathered : folder;
        boolean named = !spec.settings().get(JobFolder.DIR).isEmpty() || folder.isReopened();
        boolean keepOwn = named || (kept == folder && status != 0);
        hosts.finish(keepOwn && gathered != folder, names.size());
        String path = Shell.quote(kept.path().toString());
        if (status != 0) {
            console.tell("the logs are kept. "
                    + (cutShort ? "Continue with: mpirun --resume " : "Read them with: vdump ") + path);
            if (!cutShort && putBack) {
                console.tell("once the cause is removed, continue with: mpirun --resume " + path);
            }
            if (!cutShort && (gathered != null || logs.places().hosts().stream().allMatch(String::isEmpty))) {
                console.tell("replay a rank alone with: "
                        + ReplayOptions.commandLine(kept.path(), culprit < spec.ranks() ? culprit : 0));
            }
        }
        if (!keepOwn) {
            IoUtil.delete(folder.path().toFile(), true);
        }
        if (!cutShort && (keepOwn || kept != folder)) {
            logs.logsIn(kept.path()).settle();
        }
        CloseHelper.closeAll(folder, gathered);
    }

    private void guardUnloggedFiles() {
        try {
            folder.unloggedPeriod().ifPresent(period -> {
                spec = spec.withProperty(UnloggedPeriod.PROPERTY, period.toString());
                record();
            });
        } catch (IOException e) {
            throw Surroundings.fault("cannot read " + folder.path(), e);
        }
    }

    private void watchPower() {
        try {
            folder.powerBack()
                    .ifPresent(
                            time -> logs.restarts().notePowerCut(TimeUnit.MILLISECONDS.toNanos(time.toEpochMilli())));
            folder.watchPower();
        } catch (IOException e) {
            tell("a power cut would go unnoticed, since " + folder.path() + " cannot be written: " + FailureText.of(e)
                    + ".");
        }
    }

    private void tell(String text) {
        console.tell(text);
        note(Console.harmless(text));
    }

    private boolean gather(JobFolder target, OptionalInt outcome) throws IOException {
        String failure;
        try {
            List<Integer> missing = logs.gather(target.path(), !outcome.equals(OptionalInt.of(0)));
            failure = missing.isEmpty() ? "" : "the logs of ranks " + missing + " in " + target.path();
        } catch (IOException | DiskFullException e) {
            failure = "the logs in " + target.path() + ": " + FailureText.of(e);
        }
        if (!failure.isEmpty()) {
            console.tell("cannot gather " + failure + ". They stay on their hosts.");
            gathered = null;
            return false;
        }
        if (target != folder) {
            folder.copyOwnFilesTo(target);
        }
        record(target, JobRecord.Places.allHere(names.size()), outcome);
        return true;
    }

    private void record(JobFolder target, JobRecord.Places places, OptionalInt status) {
        List<Integer> incarnations = Arrays.stream(names.incarnations()).boxed().toList();
        try {
            target.save(new JobRecord(
                    spec, incarnations, status, hosts.here().ready().session(), places));
        } catch (IOException e) {
            console.tell("cannot write to " + target.path() + ": " + e.getMessage() + ".");
        }
    }
}
