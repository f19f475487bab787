package vmpi.sim;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.coordinator.Connections;
import vmpi.coordinator.Coordinator;
import vmpi.coordinator.Effects;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.name.NameService;
import vmpi.output.Console;
import vmpi.output.JobOutput;
import vmpi.vprotocol.job.JobLogs;

/** Stands in for {@code mpirun}'s launcher, around the production coordinator and output. */
final class SimLauncher implements Effects {
    private static final RecoveryPolicy POLICY = new RecoveryPolicy(200, true, Duration.ZERO);

    private final Job job;
    private final Scheduler scheduler;
    private final NameService names = new NameService();
    private final Coordinator coordinator;
    private final Connections connections;
    private final SimProcess[] processes;
    private final boolean[] connected;
    private final boolean[] replacing;
    private final Console console;
    private final JobOutput output;
    private String reason = "";
    private boolean dead;

    SimLauncher(Job job, int[] incarnations) {
        this.job = job;
        this.scheduler = job.scheduler;
        int ranks = incarnations.length;
        this.processes = new SimProcess[ranks];
        this.connected = new boolean[ranks];
        this.replacing = new boolean[ranks];
        names.reserve(names.createJob(names.createCell()), ranks);
        for (int rank = 0; rank < ranks; rank++) {
            if (incarnations[rank] > 0) {
                names.raise(rank, incarnations[rank]);
            }
        }
        this.console = job.output.open();
        this.output = new JobOutput(console, true, this::notify);
        this.coordinator = new Coordinator(names, this, scheduler::nowNs);
        this.connections = new Connections(names, coordinator, this);
        JobLogs logs =
                new JobLogs(() -> new SimDisk(job.storage, scheduler, this::onDiskStep), ranks, job.plan.limits());
        coordinator.protect(job.plan.files() ? new LogsAndFiles(job, logs, this::onDiskStep) : logs, POLICY);
    }

    void start() {
        output.keepIn(job.output.shelf(), processes.length);
        job.output.setCalm(false);
        coordinator.start();
    }

    void resume() {
        Arrays.fill(replacing, true);
        perform(() -> {
            output.keepIn(job.output.shelf(), processes.length);
            coordinator.resume();
        });
    }

    OptionalInt outcome() {
        return dead ? OptionalInt.empty() : coordinator.outcome();
    }

    /** The processes that are running. */
    List<SimProcess> alive() {
        return Arrays.stream(processes)
                .filter(process -> process != null && !process.fiber.isDead())
                .toList();
    }

    SimProcess process(int rank) {
        return processes[rank];
    }

    /** Takes every rank along, and returns their incarnations. What was in the pipes and sockets is lost. */
    int[] die() {
        dead = true;
        alive().forEach(process -> process.fiber.abandon());
        return names.incarnations();
    }

    String describeRanks() {
        return alive().stream().map(process -> "\n  " + process.describe()).collect(Collectors.joining());
    }

    /** Runs an event of {@code mpirun}'s, unless that is dead. */
    void perform(Runnable event) {
        try {
            if (!dead) {
                event.run();
                afterEvent();
            }
        } catch (SimOutput.Kill inMidWrite) {
            job.killAllAndResume(() -> {});
        } catch (Killed inMidRestart) {
            job.oracle.planted(Trouble.INTERRUPTED_RESTART);
            job.oracle.forgive();
            job.killAllAndResume(() -> {});
        }
    }

    void onOutput(int rank, String text) {
        boolean strays = text.endsWith("\n")
                && processes[rank].replacement
                && job.plan.has(Trouble.DIVERGENCE)
                && output.progress(rank) == JobOutput.Progress.BEHIND
                && job.dice.nextInt(20) == 0;
        if (strays) {
            job.note("rank " + rank + " prints other lines");
            job.oracle.planted(Trouble.DIVERGENCE);
        }
        byte[] bytes = (strays ? "other\nlines\n" : text).getBytes(StandardCharsets.UTF_8);
        output.onPrinted(rank, false, bytes, 0);
        checkOutput(rank);
    }

    void onReport(int rank, Report report) {
        if (output.onReport(rank, report)) {
            checkOutput(rank);
        } else if (report instanceof Report.Hello) {
            greet(rank);
        } else if (connections.onReport(rank, report, scheduler.nowNs())) {
            later(() -> connections.advance(Long.MAX_VALUE));
        } else {
            coordinator.onReport(rank, report);
        }
    }

    /** The ranks' processes may still run, and are ended only much later. */
    void onHostLost(List<Integer> ranks) {
        if (coordinator.outcome().isPresent()) {
            return;
        }
        List<SimProcess> victims =
                ranks.stream().map(this::process).filter(Objects::nonNull).toList();
        for (int rank : ranks) {
            job.cluster.adopt(rank, names.incarnation(rank) + (processes[rank] == null ? 0 : 1));
            job.oracle.history(rank).forgive();
        }
        for (SimProcess victim : victims) {
            victim.link.cut();
            victim.history.goAstray();
            scheduler.at(scheduler.ticks() + job.dice.nextInt(20_000), victim.fiber::abandon);
        }
        IntStream.range(0, processes.length).forEach(rank -> notify(rank, layout()));
        victims.forEach(victim -> coordinator.kill(victim.rank, "was lost with its host"));
        victims.forEach(victim -> onEnded(victim.rank, 137));
    }

    void onEnded(int rank, int status) {
        if (connected[rank]) {
            coordinator.onDisconnected(rank);
        }
        processes[rank] = null;
        connected[rank] = false;
        replacing[rank] = true;
        coordinator.onEnded(rank, status);
    }

    @Override
    public void launch(int rank) {
        later(() -> {
            if (coordinator.isAlive(rank)) {
                output.onStarted(rank, new byte[0]);
                processes[rank] = new SimProcess(job, this, rank, names.incarnation(rank), replacing[rank]);
            } else {
                coordinator.onEnded(rank, 1);
            }
        });
    }

    @Override
    public void kill(int rank) {
        SimProcess process = processes[rank];
        if (process != null && !process.link.isCut()) {
            later(process::kill);
        }
    }

    @Override
    public void terminate(int rank) {
        kill(rank);
    }

    @Override
    public void notify(int rank, Notice notice) {
        if (connected[rank]) {
            processes[rank].link.deliver(notice);
        }
    }

    @Override
    public void tell(String text) {
        job.note(text);
        job.output.setCalm(true);
        console.tell("message " + job.trace().size());
        job.output.setCalm(false);
        reason = coordinator.isRunning() ? text : reason;
    }

    @Override
    public void onJobRestarted(boolean fromCheckpoints) {
        job.oracle.onJobRestarted(reason, fromCheckpoints);
        job.cluster.forgetCopies();
        Arrays.fill(replacing, false);
        try {
            output.onJobRestarted(fromCheckpoints);
        } catch (SimOutput.Kill beforeLinesAreOld) {
            job.oracle.planted(Trouble.INTERRUPTED_RESTART);
            throw beforeLinesAreOld;
        }
    }

    @Override
    public JobOutput.Progress outputProgress(int rank) {
        return output.progress(rank);
    }

    @Override
    public Optional<String> finishOutput(int rank) {
        return output.onFinished(rank);
    }

    private void checkOutput(int rank) {
        output.takeDifference(rank).ifPresent(how -> coordinator.onOutputDiffers(rank, how));
    }

    /** Every unfinished line has waited long enough. A job that ends on a full disk is resumed once there is room. */
    private void afterEvent() {
        output.flush(Long.MAX_VALUE);
        coordinator.advance();
        if (coordinator.outcome().isPresent()) {
            output.finish(coordinator.outcome().getAsInt() == 0, coordinator.isSuspended());
        }
        if (console.failure().isPresent() && coordinator.outcome().isPresent()) {
            job.tally.count("resumes after the output's disk was full");
            job.killAllAndResume(() -> {});
        } else if (console.failure().isPresent()) {
            coordinator.suspend("standard output cannot be written any more.");
        }
    }

    private void greet(int rank) {
        connected[rank] = true;
        coordinator.onGreeted(rank, true);
        notify(
                rank,
                new Notice.Welcome(
                        rank,
                        names.incarnations(),
                        names.epoch(),
                        coordinator.anyRecovering(),
                        Map.of(),
                        "",
                        "",
                        0,
                        0,
                        "",
                        1,
                        layout()));
    }

    private Notice.Layout layout() {
        return new Notice.Layout(job.cluster.hosts(), new String[0], "");
    }

    private void later(Runnable event) {
        scheduler.at(scheduler.ticks() + scheduler.delay(), () -> perform(event));
    }

    /** An undo takes hundreds of steps, and would hardly ever get through if each try were as likely to be cut short. */
    private boolean isKilled() {
        return job.dice.nextInt(100 + 20 * job.resumes()) == 0;
    }

    private void onDiskStep(Step step) {
        boolean writes =
                step == Step.DELETE || step == Step.STORE || step == Step.CHANGE_FILE || step == Step.NEXT_PAGE;
        if (dead || (writes && job.plan.has(Trouble.INTERRUPTED_RESTART) && isKilled())) {
            job.tally.count("kills of mpirun at " + step);
            throw new Killed();
        }
    }
}
