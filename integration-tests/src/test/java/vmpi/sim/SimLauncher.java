package vmpi.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
import vmpi.output.OutputFilter;
import vmpi.vprotocol.job.JobLogs;

/** Stands in for {@code mpirun}'s launcher, around the production coordinator and output filters. */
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
    private final List<OutputFilter> outputs = new ArrayList<>();
    private String reason = "";
    private String lastTold = "";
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
            outputs.add(new OutputFilter(job.shown.get(rank), job.oracle.console(rank)));
        }
        this.coordinator = new Coordinator(names, this, scheduler::nowNs);
        this.connections = new Connections(names, coordinator, this);
        coordinator.protect(
                new JobLogs(() -> new SimDisk(job.storage, scheduler, this::onDiskStep), ranks, job.plan.limits()),
                POLICY);
    }

    void start() {
        coordinator.start();
    }

    void resume() {
        Arrays.fill(replacing, true);
        perform(coordinator::resume);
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
            }
        } catch (Killed inMidRestart) {
            job.oracle.planted(Trouble.INTERRUPTED_RESTART);
            job.oracle.forgive();
            job.killAllAndResume(() -> {});
        }
    }

    void onOutput(int rank, byte[] line) {
        outputs.get(rank).accept(line, line.length, scheduler.nowNs());
    }

    void onReport(int rank, Report report) {
        if (report instanceof Report.Hello) {
            greet(rank);
        } else if (report instanceof Report.MarkOutput) {
            notify(rank, new Notice.OutputMark(outputs.get(rank).mark()));
        } else if (report instanceof Report.ResumeOutput jump) {
            outputs.get(rank).resume(jump.mark());
            notify(rank, new Notice.Granted());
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
        if (coordinator.outcome().equals(OptionalInt.of(0))) {
            outputs.forEach(output -> output.finish(true));
        }
    }

    @Override
    public void launch(int rank) {
        later(() -> {
            if (coordinator.isAlive(rank)) {
                outputs.get(rank).restart();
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
        lastTold = text;
        reason = coordinator.isRunning() ? text : reason;
    }

    @Override
    public void forgetOutput() {
        job.oracle.onJobRestarted(reason, lastTold.contains("from its checkpoints"));
        outputs.forEach(OutputFilter::forget);
        job.cluster.forgetCopies();
        Arrays.fill(replacing, false);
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

    private void onDiskStep(Step step) {
        boolean writes = step == Step.DELETE || step == Step.STORE;
        if (dead || (writes && job.plan.has(Trouble.INTERRUPTED_RESTART) && job.dice.nextInt(100) == 0)) {
            throw new Killed();
        }
    }
}
