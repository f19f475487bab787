package vmpi.launch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import vmpi.error.SurroundingsException;
import vmpi.gather.Gathering;
import vmpi.job.ClassLists;
import vmpi.job.GatherFolder;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.job.LocalDisks;
import vmpi.job.Milestone;
import vmpi.job.RegistryChange;
import vmpi.job.StatusBoard;
import vmpi.mca.Settings;
import vmpi.memory.FileRemoval;
import vmpi.name.NameService;
import vmpi.net.Network;
import vmpi.net.ThisHost;
import vmpi.node.Daemon;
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
    private final @Nullable Gathering gathering;

    ProtectedJob(
            JobFolder folder,
            @Nullable GatherFolder gathered,
            JobSpec spec,
            NameService names,
            Hosts hosts,
            HostAssignment assignment,
            Console console)
            throws IOException {
        this.folder = folder;
        this.spec = spec;
        this.names = names;
        this.hosts = hosts;
        this.console = console;
        this.logs = new ClusterLogs(
                hosts, assignment, folder.path(), spec.settings(), this::record, this::guardUnloggedFiles, this::tell);
        this.classes = folder.classLists();
        Set<String> warned = new HashSet<>();
        this.gathering = gathered == null
                ? null
                : new Gathering(gathered, folder, logs, spec.settings(), text -> {
                    if (warned.add(text)) {
                        tell(text);
                    }
                });
        this.board = new StatusBoard(streamsFolder());
        this.earlierRun = new EarlierRun(logs, folder.path(), this::tell);
    }

    /** Whether these settings select a protocol that can replay a rank. */
    static boolean isWanted(Settings settings) {
        return VLayer.select(settings).filter(ProtocolComponent::logs).isPresent();
    }

    /** Opens the folders of all hosts, and gives the job its quota. */
    void open(JobRecord.@Nullable Places earlier) throws IOException {
        long share = logs.open(earlier, spec.ranks(), gathering);
        if (!spec.settings().has(LogLimits.MAX_SIZE)) {
            spec = spec.with(spec.settings().with(LogLimits.MAX_SIZE, share));
        }
        if (gathering != null) {
            gathering.start(
                    hosts.areMany()
                            ? spec.settings().get(Network.TIMEOUT).multipliedBy(Daemon.MAX_SILENT_TIMEOUTS)
                            : Duration.ZERO);
        }
        record();
        watchPower();
        if (earlier != null) {
            putBack(true);
            earlierRun.requireNotHalfPutBack();
        }
        outputStore = new FolderOutputStore(streamsFolder());
        if (earlier != null && gathering != null) {
            gathering.coverEarlierRun();
        }
    }

    /** Where the record of the output, standard input and the status are kept. */
    Path streamsFolder() {
        return gathering == null ? folder.path() : gathering.folder().path();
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
                                + others.iterator().next())
                + (gathering == null ? "" : ". The job is gathered in " + streamsFolder());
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
    public void relocate(int peer, OptionalInt nextIncarnation) {
        logs.relocate(peer, nextIncarnation);
    }

    @Override
    public void dismiss(String host) {
        logs.dismiss(hosts.find(host).orElseThrow());
    }

    @Override
    public void onAgreed(Map<Integer, Long> checkpoints) {
        logs.onAgreed(checkpoints);
        gathering().ifPresent(each -> each.onAgreed(checkpoints));
    }

    @Override
    public Map<Integer, Long> pinnedCheckpoints() {
        return gathering().map(Gathering::pinned).orElse(Map.of());
    }

    @Override
    public String gatherFolder() {
        return gathering == null ? "" : streamsFolder().toString();
    }

    @Override
    public long keepUndo(int peer, Report.UndoFrame frame) throws IOException {
        return requireNonNull(gathering).keepUndo(peer, frame);
    }

    void onSaveAsked() {
        gathering().ifPresent(Gathering::hurry);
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
        gathering().ifPresent(each -> each.onCheckpoint(peer, status.checkpoint()));
    }

    /** Comes after each cycle of the controller. */
    void advance() {
        board.writeIfDue(System.currentTimeMillis());
        gathering().ifPresent(Gathering::advance);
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
        long nowMs = System.currentTimeMillis();
        if (kind == Milestone.Kind.CHECKPOINT) {
            board.onSaved(peer, nowMs);
            earlierRun.onProgress(peer);
        } else if (kind == Milestone.Kind.START) {
            board.onStarted(peer);
            gathering().ifPresent(Gathering::onStarted);
        }
        try {
            folder.note(new Milestone(nowMs, peer, kind, value));
        } catch (IOException e) {
            // Only reports need it.
        }
    }

    /** Removes the folders or leaves them ready for reading, once every rank has ended. */
    void close(Controller.Outcome ending, boolean gathersInPlace) throws IOException {
        int status = ending.status();
        boolean resumable = ending.resumable();
        CloseHelper.quietClose(outputStore);
        board.write();
        if (status == 0) {
            earlierRun.onSuccess();
        }
        boolean putBack = status != 0 && putBack(resumable);
        OptionalInt outcome = resumable ? OptionalInt.empty() : OptionalInt.of(status);
        record(logs.places(), outcome);
        boolean whole = (gathering != null || gathersInPlace) && gather(outcome);
        String named = spec.settings().get(JobFolder.DIR);
        boolean isNamed =
                named.isEmpty() ? folder.isReopened() && gathering == null : !LocalDisks.isShared(Path.of(named));
        boolean keepOwn = isNamed || (status != 0 && !(whole && gathering != null));
        hosts.finish(keepOwn && !(whole && gathering == null), names.size());
        if (status == 0) {
            hosts.clearLostHosts()
                    .forEach(place -> console.tell("a lost host cannot be reached, and may still hold logs: " + place));
        } else {
            advise(ending, putBack, whole || logs.places().hosts().stream().allMatch(String::isEmpty));
        }
        if (!keepOwn) {
            FileRemoval.deleteInParallel(folder.path());
        } else if (!resumable) {
            logs.logsIn(folder.path()).settle();
        }
        if (isNamed && gathering != null) {
            gathering.folder().copyStreamsTo(folder.path());
        }
        folder.close();
    }

    private void advise(Controller.Outcome ending, boolean putBack, boolean hasAllLogs) {
        String path = Shell.quote(streamsFolder().toString());
        console.tell("the logs are kept. "
                + (ending.resumable() ? "Continue with: mpirun --resume " : "Read them with: vdump ") + path);
        if (!ending.resumable() && putBack) {
            console.tell("once the cause is removed, continue with: mpirun --resume " + path);
        }
        if (!ending.resumable() && hasAllLogs) {
            console.tell("replay a rank offline with: "
                    + ReplayOptions.commandLine(
                            streamsFolder(), ending.failedRank() < spec.ranks() ? ending.failedRank() : 0));
        }
    }

    private boolean putBack(boolean interrupted) throws IOException {
        boolean done = earlierRun.onEnd(interrupted);
        if (done && gathering != null) {
            gathering.onPutBack();
        }
        return done;
    }

    private Optional<Gathering> gathering() {
        return Optional.ofNullable(gathering);
    }

    /** A full disk must not end the job, so this and {@link #note} only try. Neither is needed to replay a rank. */
    private void record() {
        record(logs.places(), OptionalInt.empty());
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

    /** Returns whether it has got all the logs. */
    private boolean gather(OptionalInt outcome) {
        boolean succeeded = outcome.equals(OptionalInt.of(0));
        String failure;
        try {
            List<Integer> lost = gathering == null ? gatherInPlace() : gathering.finish(outcome.isEmpty(), succeeded);
            failure = lost.isEmpty()
                    ? ""
                    : "the logs of ranks " + lost + " in " + streamsFolder() + ", since their hosts are gone";
        } catch (IOException | DiskFullException | SurroundingsException e) {
            failure = "the logs in " + streamsFolder() + ": " + FailureText.of(e);
        }
        if (!failure.isEmpty()) {
            console.tell("cannot gather " + failure + "."
                    + (succeeded || gathering == null
                            ? ""
                            : " The job will go on from the checkpoints that it has gathered before, if any."));
        } else if (gathering == null) {
            record(JobRecord.Places.allHere(names.size()), outcome);
        }
        return failure.isEmpty();
    }

    private List<Integer> gatherInPlace() throws IOException {
        logs.gatherKept(folder.path());
        List<Integer> lost = new ArrayList<>();
        for (int peer : logs.peers().toArray()) {
            if (!logs.gather(peer, folder.path())) {
                lost.add(peer);
            }
        }
        return lost;
    }

    /** The gather folder's record names the other hosts' folders, so that a later run on those uses them again, and removes them. */
    private void record(JobRecord.Places places, OptionalInt status) {
        List<Integer> incarnations = Arrays.stream(names.incarnations()).boxed().toList();
        String session = hosts.here().ready().session();
        Path target = folder.path();
        try {
            folder.save(new JobRecord(spec, incarnations, status, session, places));
            if (gathering != null) {
                target = streamsFolder();
                gathering
                        .folder()
                        .save(new JobRecord(
                                spec,
                                incarnations,
                                status,
                                session,
                                new JobRecord.Places(
                                        Collections.nCopies(names.size(), ""), places.folders(), Map.of())));
            }
        } catch (IOException e) {
            console.tell("cannot write to " + target + ": " + e.getMessage() + ".");
        }
    }
}
