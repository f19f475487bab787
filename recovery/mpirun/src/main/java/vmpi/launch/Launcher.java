package vmpi.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import vmpi.cluster.ClusterHost;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.Hosts;
import vmpi.control.Report;
import vmpi.coordinator.Chaos;
import vmpi.coordinator.Controller;
import vmpi.coordinator.Driver;
import vmpi.coordinator.Event;
import vmpi.coordinator.JobStorage;
import vmpi.job.GatherFolder;
import vmpi.job.JobFolder;
import vmpi.job.JobHistory;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.job.RegistryChange;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.node.LocalNode;
import vmpi.node.Pace;
import vmpi.output.Console;
import vmpi.place.Mapping;
import vmpi.vprotocol.log.LogLimits;

/** Runs one job: a single thread that polls the hosts, and drives the {@link Controller} with what they report. */
final class Launcher implements Driver, AutoCloseable {

    private final JobSpec spec;
    private final Hosts hosts;
    private final HostAssignment assignment;
    private final Chaos chaos;
    private final Console console;
    private final JobOrigin origin;
    private final Interruptions interruptions;
    private final NameService names = new NameService();
    private final Pace pace = new Pace();
    private final StandardInput input;
    private final Controller controller;
    private @Nullable ProtectedJob protection;

    Launcher(
            JobSpec spec,
            JobOrigin origin,
            Hosts hosts,
            HostAssignment assignment,
            MpirunOptions options,
            Console console) {
        this.spec = spec;
        this.hosts = hosts;
        this.assignment = assignment;
        this.chaos = options.chaos(spec.ranks());
        this.origin = origin;
        this.console = console;
        this.input = new StandardInput(spec.settings(), spec.ranks());
        this.controller = new Controller(
                spec, names, new LiveHosts(hosts, assignment, input), this, console, chaos, System::nanoTime);
        hosts.tellThrough(controller::tell);
        this.interruptions = new Interruptions(
                controller,
                hosts,
                options.run(),
                () -> Optional.ofNullable(protection).ifPresent(ProtectedJob::onSaveAsked));
    }

    void start() throws IOException {
        // A mistake on the command line must not use up the job's folder.
        if (!hosts.areMany()) {
            spec.programs().forEach(LocalNode::check);
        }
        if (ProtectedJob.isWanted(spec.settings())) {
            controller.protect(open(spec.settings(), null));
        } else if (input.hasManyReaders()) {
            // One rank may read long after another.
            Path session = Path.of(hosts.here().ready().session());
            input.keepIn(session, session.toFile().getUsableSpace() / 2);
        }
        controller.start();
    }

    void resume(JobRecord record) throws IOException {
        JobFolder folder = origin.liveFolder(spec.settings());

        List<RegistryChange> changes = JobHistory.registryChanges(folder.path());
        controller.repeat(changes);
        for (int peer = 0; peer < Math.min(names.size(), record.incarnations().size()); peer++) {
            names.raise(peer, record.incarnations().get(peer));
        }
        controller.protect(open(spec.settings(), record.places()));
        controller.tell("resuming: " + spec.commandLine());
        OptionalInt peers = JobFolder.dynamicPeers(folder.path());
        controller.resume(changes.isEmpty() || peers.orElse(0) > names.size() ? peers : OptionalInt.empty());
    }

    /** Returns the job's exit status. */
    int run() throws IOException {
        if (!chaos.arguments().isEmpty()) {
            controller.tell("chaos is on. To repeat this run, give: " + chaos.arguments());
        }
        for (Pace.Wait wait = Pace.Wait.NONE; !controller.isOver(); ) {
            hosts.await(wait);
            long nowNs = System.nanoTime();
            wait = pace.next(cycle(nowNs), nowNs);
        }
        Controller.Outcome outcome = controller.finish(interruptions.hasHappened());
        interruptions.liftTimeout();
        if (protection != null) {
            protection.close(outcome, origin.gathersInPlace(spec.settings()));
        } else {
            hosts.finish(false, 0);
            if (origin.isGathered()) {
                controller.tell("--gather has found nothing to gather, since no logging protocol is selected.");
            }
        }
        return outcome.status();
    }

    @Override
    public void show(String message) {
        console.tell(message);
    }

    @Override
    public Optional<JobStorage> onNewSettings(Settings settings) throws IOException {
        JobSettings.checked(settings);
        return protection == null && ProtectedJob.isWanted(settings)
                ? Optional.of(open(settings, null))
                : Optional.empty();
    }

    @Override
    public void close() {
        try (interruptions;
                hosts) {
            input.close();
        }
    }

    /** Returns whether more work is likely to be waiting. */
    private boolean cycle(long nowNs) throws IOException {
        input.takeNotes(controller::tell);
        if (input.hasMoved()) {
            pace.disturb();
        }
        hosts.takeComplaints(controller::warn);
        input.takeFailure().ifPresent(failure -> controller.suspend(failure + "."));
        interruptions.advance(protection != null, nowNs);
        controller.beginCycle(nowNs);
        boolean busy = hosts.poll((host, event) -> onEvent(host, event, nowNs), nowNs);
        hosts.giveUpFailed((host, reason) -> controller.onHostLost(host.name(), reason));
        controller.endCycle(nowNs);
        if (protection != null) {
            protection.advance();
        }
        return (busy && hosts.areMany()) || controller.hasWork();
    }

    /** An event does not say which host it comes from, so the messages that name the host are worded here. */
    private void onEvent(ClusterHost host, Event event, long nowNs) {
        pace.onEvent(event);
        if (event instanceof Event.Failed failed && !host.isHere()) {
            controller.onEvent(new Event.Failed("host " + host + ": " + failed.text()), nowNs);
        } else if (event instanceof Event.Leaving) {
            controller.onHostLeaving(host.name(), nowNs);
        } else {
            controller.onEvent(event, nowNs);
        }
        if (event instanceof Event.Reported reported
                && reported.report() instanceof Report.Hello hello
                && protection == null
                && spec.settings().with(new Settings(hello.settings())).has(JobFolder.DIR)) {
            controller.warn(
                    JobFolder.DIR.name()
                            + " has no effect: no logging protocol is selected, so the job is not protected. Add -Dmpi.vprotocol=pessimist.");
        }
        if (event instanceof Event.Started started && spec.settings().get(Mapping.REPORT)) {
            String binding = started.processors().isEmpty() ? "unbound" : "bound to processors " + started.processors();
            controller.warn("rank " + started.peer() + " runs on " + host + ", " + binding + ".");
        }
    }

    private JobStorage open(Settings settings, JobRecord.@Nullable Places earlier) throws IOException {
        GatherFolder gathered = origin.gatherFolder(settings);
        ProtectedJob opened = new ProtectedJob(
                origin.liveFolder(settings), gathered, spec.with(settings), names, hosts, assignment, console);
        opened.open(earlier);
        protection = opened;

        input.keepIn(opened.streamsFolder(), opened.spec().settings().get(LogLimits.MAX_SIZE));
        return opened;
    }
}
