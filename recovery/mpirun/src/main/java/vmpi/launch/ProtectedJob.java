package vmpi.launch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.cluster.ClusterLogs;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.Hosts;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.coordinator.Controller;
import vmpi.coordinator.JobStorage;
import vmpi.error.Shell;
import vmpi.error.Surroundings;
import vmpi.job.ClassLists;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.job.Milestone;
import vmpi.job.RegistryChange;
import vmpi.job.StatusBoard;
import vmpi.mca.Settings;
import vmpi.memory.FileRemoval;
import vmpi.name.NameService;
import vmpi.net.ThisHost;
import vmpi.output.Console;
import vmpi.output.FolderOutputStore;
import vmpi.output.OutputStore;
import vmpi.vprotocol.ProtocolComponent;
import vmpi.vprotocol.VLayer;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.undo.ChangedFlag;
import vmpi.vprotocol.undo.FailureText;
import vmpi.vprotocol.undo.UnloggedPeriod;

/** A protected job's folder and logs, from when {@code mpirun} opens them until it keeps or removes them. */
final class ProtectedJob implements JobStorage {
    private final JobFolder folder;
    private final NameService names;
    private final Hosts hosts;
    private final Console console;
    private final ClusterLogs logs;
    private final EarlierRun earlierRun;
    private final ClassLists classes;
    private final StatusBoard board;
    private JobSpec spec;
    private @Nullable FolderOutputStore outputStore;
    private @Nullable JobFolder gathered;

    ProtectedJob(
            JobFolder folder,
            JobSpec spec,
            NameService names,
            Hosts hosts,
            HostAssignment assignment,
            Console console) {
        this.folder = folder;
        this.spec = spec;
        this.names = names;
        this.hosts = hosts;
        this.console = console;
        this.logs = new ClusterLogs(
                hosts, assignment, folder.path(), spec.settings(), this::record, this::guardUnloggedFiles, this::tell);
        this.classes = folder.classLists();
        this.board = new StatusBoard(folder.path());
        this.earlierRun = new EarlierRun(logs, folder.path(), this::tell);
    }

    /** Whether these settings select a protocol that can replay a rank. */
    static boolean isWanted(Settings settings) {
        return VLayer.select(settings).filter(ProtocolComponent::logs).isPresent();
    }

    /** Opens the folders of all hosts, and gives the job its quota. */
    void open(JobRecord.@Nullable Places earlier, @Nullable Path gatherIn) throws IOException {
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
        outputStore = new FolderOutputStore(folder.path());
    }

    @Override
    public JobSpec spec() {
        return spec;
    }

    @Override
    public String describePlaces() {
        Set<String> others = new TreeSet<>(logs.places().folders().values());
        return folder.path()
                + (others.isEmpty()
                        ? ""
                        : ", and on each other host in a folder such as "
                                + others.iterator().next());
    }

    @Override
    public boolean wasPutBack() {
        return earlierRun.wasPutBack();
    }

    @Override
    public ClusterLogs logs() {
        return logs;
    }

    @Override
    public OutputStore outputStore() {
        return requireNonNull(outputStore);
    }

    @Override
    public void evacuate(String host, IntUnaryOperator nextIncarnation) {
        logs.evacuate(hosts.find(host).orElseThrow(), nextIncarnation);
    }

    @Override
    public void saveIncarnations() {
        record();
    }

    @Override
    public void onEnded(int peer, LoggedProgress progress) {
        logs.onEnded(peer, progress);
    }

    @Override
    public Notice.Classes classes(int peer) {
        return classes.answer(peer);
    }

    @Override
    public void addClasses(int peer, String[] lines, Consumer<String> warnings) {
        classes.append(peer, lines, warnings);
    }

    @Override
    public void onStatus(int peer, String host, Report.Status status) {
        board.update(peer, host.isEmpty() ? ThisHost.name() : host, status, System.currentTimeMillis());
    }

    /** Comes after each cycle of the controller. */
    void showStatus() {
        board.writeIfDue(System.currentTimeMillis());
    }

    @Override
    public void onChangesFiles(int peer) {
        try {
            ChangedFlag.raise(folder.path(), peer);
        } catch (DiskFullException e) {
            // The rank's own host has the flag too.
        }
    }

    @Override
    public void onRegistryChanged(RegistryChange change, int peers) throws IOException {
        folder.note(change);
        folder.markDynamic(peers);
    }

    @Override
    public void note(String text) {
        try {
            folder.note(text);
        } catch (IOException e) {
            // The user has seen it.
        }
    }

    @Override
    public void note(int peer, Milestone.Kind kind, long value) {
        if (kind == Milestone.Kind.CHECKPOINT) {
            earlierRun.onProgress(peer);
        } else if (kind == Milestone.Kind.START) {
            board.onStarted(peer);
        }
        try {
            folder.note(new Milestone(System.currentTimeMillis(), peer, kind, value));
        } catch (IOException e) {
            // Only reports need it.
        }
    }

    /** Removes the folders or leaves them ready for reading, once every rank has ended. */
    void close(Controller.Outcome ending) throws IOException {
        int status = ending.status();
        boolean resumable = ending.resumable();
        CloseHelper.quietClose(outputStore);
        board.write();
        if (status == 0) {
            earlierRun.onSuccess();
        }
        boolean putBack = status != 0 && earlierRun.onEnd(resumable);
        OptionalInt outcome = resumable ? OptionalInt.empty() : OptionalInt.of(status);
        record(folder, logs.places(), outcome);
        JobFolder kept = gathered != null && gather(gathered, outcome) ? gathered : folder;
        boolean named = !spec.settings().get(JobFolder.DIR).isEmpty() || folder.isReopened();
        boolean keepOwn = named || (kept == folder && status != 0);
        hosts.finish(keepOwn && gathered != folder, names.size());
        String path = Shell.quote(kept.path().toString());
        if (status != 0) {
            console.tell("the logs are kept. "
                    + (resumable ? "Continue with: mpirun --resume " : "Read them with: vdump ") + path);
            if (!resumable && putBack) {
                console.tell("once the cause is removed, continue with: mpirun --resume " + path);
            }
            if (!resumable
                    && (gathered != null || logs.places().hosts().stream().allMatch(String::isEmpty))) {
                console.tell("replay a rank offline with: "
                        + ReplayOptions.commandLine(
                                kept.path(), ending.failedRank() < spec.ranks() ? ending.failedRank() : 0));
            }
        }
        if (!keepOwn) {
            FileRemoval.deleteQuietly(folder.path());
        }
        if (!resumable && (keepOwn || kept != folder)) {
            logs.logsIn(kept.path()).settle();
        }
        CloseHelper.closeAll(folder, gathered);
    }

    /** A full disk must not end the job, so this and {@link #note} only try. Neither is needed to replay a rank. */
    private void record() {
        record(folder, logs.places(), OptionalInt.empty());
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
