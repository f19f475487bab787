package vmpi.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.cluster.ClusterHost;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.Hosts;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.coordinator.Chaos;
import vmpi.coordinator.Connections;
import vmpi.coordinator.Coordinator;
import vmpi.coordinator.Effects;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.job.ClassLists;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.job.Milestone;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.node.Event;
import vmpi.node.Interruption;
import vmpi.node.JavaLine;
import vmpi.node.LocalNode;
import vmpi.node.Order;
import vmpi.output.Console;
import vmpi.output.FolderOutputStore;
import vmpi.output.JobOutput;
import vmpi.place.Mapping;
import vmpi.pml.Interposer;
import vmpi.rank.Ranks;
import vmpi.vprotocol.log.LogLimits;

/** Runs one job: a single thread that carries events to the {@link Coordinator}, and carries out what that decides. */
final class Launcher implements Effects, AutoCloseable {
    /** Pipes cannot be selected, so they are polled: at least this often. */
    private static final long LONGEST_WAIT_MS = 10;

    private static final int INTERRUPTED = 128 + 2;
    private static final int KILLED = 128 + 9;
    private static final int BROKEN_PIPE = 128 + 13;

    private final Hosts hosts;
    private final HostAssignment seating;
    private final PeerPrograms population;
    private final Chaos chaos;
    private final Console console;
    private final @Nullable Path gatherIn;
    private final Interruption interruption = new Interruption(Duration.ofSeconds(10));
    private final NameService names = new NameService();
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private final Queue<String> notes = new ConcurrentLinkedQueue<>();
    private final StandardInput input = new StandardInput(failures::add);
    private final Heartbeats pulses = new Heartbeats();
    private final Coordinator coordinator;
    private final Connections connections;
    private final JobOutput output;

    /** The host of each process that has been launched and has not ended, and which of them have been welcomed. */
    private final Map<Integer, ClusterHost> running = new TreeMap<>();

    private final Set<Integer> welcomed = new HashSet<>();
    private final Queue<Integer> toLaunch = new ArrayDeque<>();
    private JobSpec spec;
    private @Nullable ProtectedJob protection;
    private @Nullable ClassLists classes;
    private @Nullable FolderOutputStore shelf;
    private long nowNs = System.nanoTime();

    Launcher(JobSpec spec, Hosts hosts, HostAssignment seating, MpirunOptions options, Console console) {
        this.spec = spec;
        this.hosts = hosts;
        this.seating = seating;
        this.chaos = options.chaos(spec.ranks());
        this.gatherIn = options.gatherFolder();
        this.console = console;
        pulses.setTimeout(RecoveryPolicy.of(spec.settings()).stoppedTimeout());
        this.population = new PeerPrograms(names, seating, spec);
        this.coordinator = new Coordinator(names, this, System::nanoTime);
        this.connections = new Connections(names, coordinator, this);
        this.output = new JobOutput(console, spec.tagOutput(), this::notify);
        hosts.tellThrough(this::tell);
    }

    void start() throws IOException {
        // A mistake on the command line must not use up the job's folder.
        if (!hosts.areMany()) {
            spec.programs().forEach(LocalNode::check);
        }
        if (ProtectedJob.isWanted(spec.settings())) {
            protect(JobFolder.create(spec.settings()), spec.settings(), null);
        }
        coordinator.start();
    }

    void resume(JobFolder folder, JobRecord record) throws IOException {
        LocalNode.removeLeftover(record.session());
        for (int peer = 0; peer < names.size(); peer++) {
            names.raise(peer, record.incarnations().get(peer));
        }
        protect(folder, spec.settings(), record.places());
        tell("resuming: " + spec.commandLine());
        JobFolder.dynamicPeers(folder.path()).ifPresent(coordinator::onDynamic);
        coordinator.resume();
    }

    /** Returns the job's exit status. */
    int run() throws IOException {
        if (!chaos.arguments().isEmpty()) {
            tell("chaos is on. To repeat this run, give: " + chaos.arguments());
        }
        for (long waitMs = 0; coordinator.outcome().isEmpty(); ) {
            hosts.await(waitMs);
            waitMs = step() ? 0 : Math.min(LONGEST_WAIT_MS, waitMs + 1);
        }
        boolean cutShort = interruption.isRequested() || coordinator.isSuspended();
        int status = coordinator.outcome().orElseThrow();
        output.finish(status == 0, status != 0 && cutShort);
        if (status == 0 && protection != null && console.failure().isPresent()) {
            tell(describeOutputFailure());
            status = BROKEN_PIPE;
            cutShort = true;
        }
        chaos.missed().forEach(this::tell);
        interruption.waitToTheEnd();
        if (protection != null) {
            CloseHelper.quietClose(shelf);
            protection.close(status, status != 0 && cutShort, coordinator.culprit());
        } else {
            hosts.finish(false, 0);
            if (gatherIn != null) {
                tell("--gather has found nothing to gather, since no logging protocol is selected.");
            }
        }
        return status;
    }

    @Override
    public void close() {
        try (interruption;
                hosts) {
            input.close();
        }
    }

    @Override
    public void launch(int peer) {
        toLaunch.add(peer);
    }

    @Override
    public void kill(int peer) {
        order(peer, new Order.Kill(peer));
    }

    @Override
    public void terminate(int peer) {
        order(peer, new Order.Terminate(peer));
    }

    @Override
    public void notify(int peer, Notice notice) {
        if (welcomed.contains(peer)) {
            order(peer, new Order.Notify(peer, notice));
        }
    }

    @Override
    public void tell(String text) {
        console.tell(text);
        if (protection != null) {
            protection.note(Console.harmless(text));
        }
    }

    @Override
    public void onJobRestarted(boolean fromCheckpoints) {
        output.onJobRestarted(fromCheckpoints);
        population.forget();
    }

    @Override
    public JobOutput.Progress outputProgress(int peer) {
        return output.progress(peer);
    }

    @Override
    public Optional<String> finishOutput(int peer) {
        return output.onFinished(peer);
    }

    /** One duty cycle. Returns whether more work is likely to be waiting. */
    private boolean step() throws IOException {
        long beforeNs = nowNs;
        nowNs = System.nanoTime();
        chaos.advance(nowNs - beforeNs, coordinator);
        checkSurroundings();
        launchWaiting();
        boolean busy = hosts.poll(this::onEvent, nowNs);
        output.flush(nowNs);
        output.takeWarning().ifPresent(this::tell);
        coordinator.advance();
        hosts.giveUpFailed(this::onHostLost);
        pulses.killSilent(coordinator, nowNs);
        connections.advance(nowNs);
        return busy || !toLaunch.isEmpty();
    }

    private void checkSurroundings() {
        for (String note; (note = notes.poll()) != null; ) {
            tell(note);
        }
        String failure = failures.poll();
        if (failure != null) {
            coordinator.suspend(failure + ".");
        } else if (interruption.isRequested()) {
            coordinator.cancel(INTERRUPTED, "mpirun has been told to stop, which ends the job.");
        } else if (console.failure().isPresent()) {
            coordinator.suspend(BROKEN_PIPE, describeOutputFailure());
        }
    }

    private String describeOutputFailure() {
        return "standard output cannot be written any more ("
                + console.failure().orElse("") + "), which ends the job.";
    }

    private void launchWaiting() {
        if (!toLaunch.isEmpty() && protection != null) {
            protection.record();
        }
        for (Integer peer; (peer = toLaunch.poll()) != null; ) {
            if (coordinator.isAlive(peer)) {
                startProcess(peer);
            } else {
                coordinator.onEnded(peer, 1);
            }
        }
    }

    private void startProcess(int peer) {
        ClusterHost host = seating.of(peer).host();
        Order.Launch launch =
                population.launch(peer, protection == null ? spec : protection.spec(), protection != null);
        running.put(peer, host);
        host.node().order(launch);
        if (JavaLine.isJava(List.of(launch.command()))) {
            pulses.heard(peer, nowNs);
        }
        if (peer == 0) {
            input.feed(host.node().input(peer));
        } else {
            CloseHelper.quietClose(host.node().input(peer));
        }
    }

    private void onEvent(ClusterHost host, Event event) {
        if (event instanceof Event.Output printed) {
            output.onPrinted(printed.peer(), printed.isError(), printed.bytes(), nowNs);
            checkOutput(printed.peer());
        } else if (event instanceof Event.JvmOutput printed) {
            output.onJvmPrinted(printed.peer(), printed.bytes());
        } else if (event instanceof Event.Reported reported) {
            pulses.heard(reported.peer(), nowNs);
            onReport(reported.peer(), host, reported.report());
        } else if (event instanceof Event.Started started) {
            onStarted(host, started);
        } else if (event instanceof Event.Disconnected gone) {
            welcomed.remove(gone.peer());
            pulses.forget(gone.peer());
            coordinator.onDisconnected(gone.peer());
        } else if (event instanceof Event.Ended ended) {
            if (protection != null) {
                protection.logs().onEnded(ended.peer(), ended.standing());
            }
            onEnded(ended.peer(), ended.status());
        } else if (event instanceof Event.Failed failed) {
            coordinator.suspend((host.isHere() ? "" : "host " + host + ": ") + failed.text());
        }
    }

    private void checkOutput(int peer) {
        output.takeDifference(peer).ifPresent(how -> coordinator.onOutputDiffers(peer, how));
    }

    private void onStarted(ClusterHost host, Event.Started started) {
        output.onStarted(started.peer(), started.echo());
        note(started.peer(), Milestone.Kind.START, names.incarnation(started.peer()));
        if (spec.settings().get(Mapping.REPORT)) {
            coordinator.warn("rank " + started.peer() + " runs on " + host + ", "
                    + (started.processors().isEmpty()
                            ? "unbound."
                            : "bound to processors " + started.processors() + "."));
        }
    }

    private void onEnded(int peer, int status) {
        running.remove(peer);
        welcomed.remove(peer);
        pulses.forget(peer);
        note(peer, Milestone.Kind.END, status);
        coordinator.onEnded(peer, status);
    }

    private void note(int peer, Milestone.Kind kind, long value) {
        if (protection != null) {
            protection.note(peer, kind, value);
        }
    }

    private void onReport(int peer, ClusterHost host, Report report) {
        if (report instanceof Report.CaughtUp caughtUp) {
            note(peer, Milestone.Kind.LIVE, caughtUp.calls());
        } else if (report instanceof Report.MarkOutput) {
            note(peer, Milestone.Kind.CHECKPOINT, 0);
        }
        if (output.onReport(peer, report)) {
            checkOutput(peer);
        } else if (report instanceof Report.Hello hello) {
            adopt(new Settings(hello.settings()));
            welcome(peer, host, spec.settings().with(new Settings(hello.settings())));
        } else if (report instanceof Report.ChaosPoint point) {
            chaos.onChaosPoint(peer, point.call(), coordinator);
        } else if (report instanceof Report.AskClasses && classes != null) {
            notify(peer, classes.answer(peer));
        } else if (report instanceof Report.AddClasses added && classes != null) {
            classes.append(peer, added.lines(), coordinator::warn);
        } else if (report instanceof Report.AskDescent) {
            notify(peer, population.descent(peer));
        } else if (report instanceof Report.Exchange exchange && coordinator.isRunning()) {
            answerDynamic(peer, population.exchange(exchange));
        } else if (report instanceof Report.Spawn spawn && coordinator.isRunning()) {
            answerDynamic(peer, population.spawn(spawn));
        } else if (report instanceof Report.Unreachable complaint) {
            hosts.separate(host, complaint.server());
        } else if (report instanceof Report.ChangesFiles && protection != null) {
            protection.onChangesFiles(peer);
        } else if (report instanceof Report.Copied copied) {
            if (seating.onCopied(peer, copied.server())) {
                tell("every rank's logs have a copy again.");
            }
        } else if (!connections.onReport(peer, report, nowNs)) {
            coordinator.onReport(peer, report);
        }
    }

    private void answerDynamic(int peer, Notice answer) {
        try {
            if (protection != null) {
                protection.markDynamic(names.size());
            }
        } catch (IOException e) {
            tell("this job must not be resumed, since its folder cannot be written: " + e.getMessage() + ".");
        }
        if (answer instanceof Notice.Spawned && hosts.areMany()) {
            announceLayout();
        }
        coordinator.onDynamic(names.size());
        notify(peer, answer);
    }

    private void announceLayout() {
        welcomed.forEach(peer -> notify(peer, seating.layoutFor(peer)));
    }

    private void welcome(int peer, ClusterHost host, Settings ofRank) {
        coordinator.onGreeted(peer, protection != null);
        welcomed.add(peer);
        notify(
                peer,
                new Notice.Welcome(
                        peer,
                        names.incarnations(),
                        names.epoch(),
                        coordinator.anyRecovering(),
                        spec.settings().asMap(),
                        host.ready().session(),
                        host.logFolder(),
                        chaos.nextCall(peer),
                        pulses.heartbeatMs(),
                        hosts.areMany() || Ranks.mayUseNetwork(ofRank)
                                ? hosts.secret().text()
                                : "",
                        host.ready().processors(),
                        seating.layoutFor(peer)));
    }

    /** Every peer learns where the host's ranks and their logs have gone before it learns of their restart. */
    private void onHostLost(ClusterHost host, String reason) {
        List<Integer> victims = running.keySet().stream()
                .filter(peer -> running.get(peer) == host)
                .toList();
        if (protection != null) {
            tell("host " + host + " is lost: " + reason + "." + protection.evacuate(host, victims));
            announceLayout();
        }
        victims.forEach(peer ->
                coordinator.kill(peer, "was lost with host " + host + (protection == null ? " (" + reason + ")" : "")));
        victims.forEach(peer -> onEnded(peer, KILLED));
    }

    /** A script, an argument file or a variable may have given the JVM settings that {@code mpirun} has not seen. */
    private void adopt(Settings ofRank) {
        try {
            Settings settings = spec.settings().with(ofRank);
            if (!settings.asMap().equals(spec.settings().asMap())) {
                JobSettings.checked(settings);
                if (protection == null && ProtectedJob.isWanted(settings)) {
                    protect(JobFolder.create(settings), settings, null);
                }
            }
        } catch (ConfigurationException | IOException e) {
            coordinator.cancel(1, String.valueOf(e.getMessage()));
        }
    }

    private void protect(JobFolder folder, Settings settings, JobRecord.@Nullable Places earlier) throws IOException {
        ProtectedJob opened = new ProtectedJob(folder, spec.with(settings), names, hosts, seating, console);
        spec = opened.open(earlier, gatherIn);
        protection = opened;
        RecoveryPolicy policy = RecoveryPolicy.of(settings);
        pulses.setTimeout(policy.stoppedTimeout());
        coordinator.protect(opened.logs(), policy);
        classes = new ClassLists(folder.path());
        input.keepIn(folder.path(), spec.settings().get(LogLimits.MAX_SIZE), notes::add);
        shelf = new FolderOutputStore(folder.path());
        output.keepIn(shelf, names.size());
        if (opened.wasPutBack()) {
            output.onRestartUndone();
        }
        tell("protection is on (" + settings.get(Interposer.SELECTOR) + "); the logs are in "
                + opened.describePlaces());
    }

    private void order(int peer, Order order) {
        ClusterHost host = running.get(peer);
        if (host != null) {
            host.node().order(order);
        }
    }
}
