package vmpi.launch;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.control.Link;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.coordinator.Chaos;
import vmpi.coordinator.Coordinator;
import vmpi.coordinator.Effects;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.error.Shell;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.name.ProcessName;
import vmpi.output.Console;
import vmpi.pml.Interposer;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/** Runs one job: a single thread that carries events to the {@link Coordinator}, and carries out what that decides. */
final class Launcher implements Effects, AutoCloseable {
    /** Pipes cannot be selected, so they are polled: at least this often. */
    private static final long LONGEST_WAIT_MS = 10;

    private static final int INTERRUPTED = 128 + 2;
    private static final int BROKEN_PIPE = 128 + 13;

    private final Population population;
    private final Chaos chaos;
    private final Console console;
    private final Interruption interruption = new Interruption();
    private final SessionFolder session = new SessionFolder();
    private final NameService names = new NameService();
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private final StandardInput input = new StandardInput(failures::add);
    private final Coordinator coordinator;
    private final List<RankOutput> outputs = new ArrayList<>();
    private final Queue<Integer> toLaunch = new ArrayDeque<>();
    private @Nullable RankProcess[] processes;
    private JobSpec spec;
    private long stoppedTimeoutNs;
    private @Nullable Protection protection;
    private long nowNs = System.nanoTime();

    Launcher(JobSpec spec, RankCommand command, Chaos chaos, Console console) throws IOException {
        this.spec = spec;
        this.chaos = chaos;
        this.console = console;
        this.processes = new RankProcess[spec.ranks()];
        this.stoppedTimeoutNs =
                RecoveryPolicy.of(spec.settings()).stoppedTimeout().toNanos();
        this.population = new Population(names, command, spec.ranks());
        this.coordinator = new Coordinator(names, this, System::nanoTime);
        for (int rank = 0; rank < spec.ranks(); rank++) {
            addOutput();
        }
    }

    void start() throws IOException {
        if (Protection.isWanted(spec.settings())) {
            protect(JobFolder.create(spec.settings()), spec.settings());
        }
        coordinator.start();
    }

    void resume(JobFolder folder, JobRecord record) throws IOException {
        SessionFolder.removeLeftover(record.session());
        for (int peer = 0; peer < names.size(); peer++) {
            names.raise(peer, record.incarnations().get(peer));
        }
        protect(folder, spec.settings());
        tell("resuming: " + Shell.quote(spec.command()));
        JobFolder.dynamicPeers(folder.path()).ifPresent(coordinator::onDynamic);
        coordinator.resume();
    }

    /** Returns the job's exit status. */
    int run() throws IOException {
        if (!chaos.arguments().isEmpty()) {
            tell("chaos is on. To repeat this run, give: " + chaos.arguments());
        }
        for (long waitMs = 0; coordinator.outcome().isEmpty(); ) {
            session.await(waitMs);
            waitMs = step() ? 0 : Math.min(LONGEST_WAIT_MS, waitMs + 1);
        }
        int status = coordinator.outcome().orElseThrow();
        outputs.forEach(output -> output.finish(status == 0));
        if (protection != null) {
            protection.close(names, status, status != 0 && interruption.isRequested());
        }
        return status;
    }

    @Override
    public void close() throws IOException {
        try (interruption;
                session) {
            input.close();
        }
    }

    @Override
    public void launch(int peer) {
        toLaunch.add(peer);
    }

    @Override
    public void kill(int peer) {
        withProcess(peer, RankProcess::kill);
    }

    @Override
    public void terminate(int peer) {
        withProcess(peer, process -> process.terminate(nowNs));
    }

    @Override
    public void notify(int peer, Notice notice) {
        withProcess(peer, process -> process.send(notice));
    }

    @Override
    public void tell(String text) {
        console.tell(text);
        if (protection != null) {
            protection.note(Console.harmless(text));
        }
    }

    @Override
    public void forgetOutput() {
        outputs.forEach(RankOutput::forget);
        population.forget();
    }

    /** One duty cycle. Returns whether more work is likely to be waiting. */
    private boolean step() throws IOException {
        long beforeNs = nowNs;
        nowNs = System.nanoTime();
        chaos.advance(nowNs - beforeNs, coordinator);
        checkSurroundings();
        launchWaiting();
        boolean busy = false;
        for (int peer = 0; peer < processes.length; peer++) {
            busy |= outputs.get(peer).poll(nowNs);
            attend(peer);
        }
        session.accept(this::greet);
        return busy || !toLaunch.isEmpty();
    }

    private void checkSurroundings() {
        String failure = failures.poll();
        if (failure != null) {
            coordinator.cancel(1, failure + ".");
        } else if (interruption.isRequested()) {
            coordinator.cancel(INTERRUPTED, "mpirun has been told to stop, which ends the job.");
        } else if (console.isClosed()) {
            coordinator.cancel(BROKEN_PIPE, "standard output cannot be written any more, which ends the job.");
        }
    }

    private void launchWaiting() {
        if (!toLaunch.isEmpty() && protection != null) {
            protection.record(names, OptionalInt.empty());
        }
        for (Integer peer; (peer = toLaunch.poll()) != null; ) {
            try {
                if (coordinator.isAlive(peer)) {
                    spawn(peer);
                    continue;
                }
            } catch (IOException e) {
                coordinator.cancel(1, "cannot start rank " + peer + ": " + e.getMessage() + ".");
            }
            coordinator.onEnded(peer, 1);
        }
    }

    private void spawn(int peer) throws IOException {
        Process process = population
                .command(peer)
                .builder(names.name(peer), names.incarnation(peer), session.path())
                .start();
        processes[peer] = new RankProcess(process, session.watchdog(), nowNs);
        outputs.get(peer).attach(process);
        if (peer == 0) {
            input.feed(process.getOutputStream());
        } else {
            process.getOutputStream().close();
        }
    }

    private void attend(int peer) {
        RankProcess process = processes[peer];
        if (process == null) {
            return;
        }
        RankOutput output = outputs.get(peer);
        if (process.receive(report -> onReport(peer, report), nowNs)) {
            if (coordinator.onDisconnected(peer) && !population.command(peer).isJava()) {
                output.doubtLastWords(nowNs);
            }
        }
        if (stoppedTimeoutNs > 0
                && process.silentNs(nowNs) > stoppedTimeoutNs
                && (process.isConnected() || population.command(peer).isJava())) {
            coordinator.kill(peer, "was killed after staying stopped for " + RecoveryPolicy.STOPPED_TIMEOUT.name());
        }
        process.advance(nowNs).ifPresent(status -> {
            processes[peer] = null;
            output.poll(nowNs);
            output.detach();
            coordinator.onEnded(peer, status);
        });
    }

    /** What the rank printed before a report is shown before anything that the report causes. */
    private void onReport(int peer, Report report) {
        RankOutput output = outputs.get(peer);
        output.poll(nowNs);
        if (report instanceof Report.MarkOutput) {
            notify(peer, new Notice.OutputMark(output.mark()));
        } else if (report instanceof Report.ResumeOutput jump) {
            output.resume(jump.mark());
            notify(peer, new Notice.Granted());
        } else if (report instanceof Report.ChaosPoint point) {
            chaos.onChaosPoint(peer, point.call(), coordinator);
        } else if (report instanceof Report.AskDescent) {
            notify(peer, population.descent(peer));
        } else if (report instanceof Report.Exchange exchange && coordinator.isRunning()) {
            answerDynamic(peer, population.exchange(exchange));
        } else if (report instanceof Report.Spawn spawn && coordinator.isRunning()) {
            answerDynamic(peer, population.spawn(spawn, spec));
        } else {
            coordinator.onReport(peer, report);
        }
    }

    /** The lines of a spawned process are not recorded on disk, since its job is never resumed where it was. */
    private void answerDynamic(int peer, Notice answer) {
        try {
            if (protection != null) {
                protection.markDynamic(names.size());
            }
        } catch (IOException e) {
            tell("this job must not be resumed, since its folder cannot be written: " + e.getMessage() + ".");
        }
        processes = Arrays.copyOf(processes, names.size());
        while (outputs.size() < names.size()) {
            addOutput();
        }
        coordinator.onDynamic(names.size());
        notify(peer, answer);
    }

    private void addOutput() {
        int peer = outputs.size();
        outputs.add(
                new RankOutput(peer, spec.tagOutput(), population.command(peer).echo(), console, coordinator::warn));
    }

    private void greet(Report.Hello hello, Link<Report, Notice> link) {
        int peer = names.resolve(ProcessName.parse(hello.name()), hello.incarnation())
                .orElse(-1);
        if (peer >= 0) {
            attend(peer);
            adopt(new Settings(hello.settings()));
        }
        RankProcess process = peer < 0 ? null : processes[peer];
        boolean replaced = process == null || process.isCondemned();
        if (process == null || replaced || process.isConnected()) {
            link.send(new Notice.Refused(replaced));
            link.flush();
            link.close();
            return;
        }
        process.connect(link, hello.pid(), nowNs);
        coordinator.onGreeted(peer, protection != null);
        process.send(new Notice.Welcome(
                peer,
                names.incarnations(),
                names.epoch(),
                coordinator.anyRecovering(),
                spec.settings().asMap(),
                session.path().toString(),
                protection == null ? "" : protection.path().toString(),
                chaos.nextCall(peer),
                stoppedTimeoutNs == 0 ? 0 : Math.max(1, TimeUnit.NANOSECONDS.toMillis(stoppedTimeoutNs) / 4)));
    }

    /** A script, an argument file or a variable may have given the JVM settings that {@code mpirun} has not seen. */
    private void adopt(Settings ofRank) {
        try {
            Settings settings = spec.settings().with(ofRank);
            if (!settings.asMap().equals(spec.settings().asMap())) {
                JobSettings.checked(settings);
                if (protection == null && Protection.isWanted(settings)) {
                    protect(JobFolder.create(settings), settings);
                }
            }
        } catch (ConfigurationException | IOException e) {
            coordinator.cancel(1, String.valueOf(e.getMessage()));
        }
    }

    private void protect(JobFolder folder, Settings settings) throws IOException {
        spec = spec.with(Protection.withQuota(settings, folder, spec.ranks()));
        Protection opened = new Protection(folder, spec, session.path(), console);
        RecoveryPolicy policy = RecoveryPolicy.of(settings);
        protection = opened;
        stoppedTimeoutNs = policy.stoppedTimeout().toNanos();
        opened.record(names, OptionalInt.empty());
        coordinator.protect(opened.logs(), policy);
        input.keepIn(folder.path());
        try {
            outputs.forEach(output -> output.keepIn(opened.disk()));
        } catch (DiskFullException | DamagedLogException e) {
            tell("a resumed job may repeat its output: " + e.getMessage() + ".");
        }
        tell("protection is on (" + settings.get(Interposer.SELECTOR) + "); the logs are in " + folder.path());
    }

    private void withProcess(int peer, Consumer<RankProcess> action) {
        RankProcess process = processes[peer];
        if (process != null) {
            action.accept(process);
        }
    }
}
