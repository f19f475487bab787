package vmpi.sim;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.coordinator.Chaos;
import vmpi.coordinator.Controller;
import vmpi.coordinator.Event;
import vmpi.coordinator.JobHosts;
import vmpi.coordinator.JobStorage;
import vmpi.coordinator.Order;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.job.JobSpec;
import vmpi.mca.Settings;
import vmpi.name.NameService;
import vmpi.output.Console;
import vmpi.output.JobOutput;
import vmpi.output.OutputStore;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.job.Logs;

/** One run of {@code mpirun}: the production {@link Controller}, with simulated hosts, processes and storage. */
final class SimLauncher {
    /** The time from one event to the next, to the controller. An unfinished line is shown at once, as a prompt. */
    private static final long EVENT_NS = TimeUnit.MILLISECONDS.toNanos(350);

    private static final int TICK = 20_000;

    private final Job job;
    private final Scheduler scheduler;
    private final JobSpec spec;
    private final Console console;
    private final Controller controller;
    private final NameService names = new NameService();
    private final int[] hosts;
    private final SimProcess[] processes;
    private final boolean[] connected;
    private final boolean[] replacing;
    private final boolean[] stopped;
    private boolean ticking;
    private long nowNs;
    private String reason = "";
    private boolean cycleIsDue;
    private boolean restarting;
    private boolean dead;
    private Controller.Outcome outcome;

    SimLauncher(Job job, int[] incarnations) {
        int ranks = incarnations.length;
        this.job = job;
        this.scheduler = job.scheduler;
        this.hosts = job.cluster.hosts();
        this.processes = new SimProcess[ranks];
        this.connected = new boolean[ranks];
        this.replacing = new boolean[ranks];
        this.stopped = new boolean[ranks];
        this.spec = new JobSpec(
                List.of(new JobSpec.Program(List.of("java"), ranks, Path.of(""), Map.of(), "")),
                Map.of(),
                Settings.DEFAULTS.with(RecoveryPolicy.MAX_RESTARTS, 200),
                true);
        this.console = job.output.open();
        this.controller =
                new Controller(spec, names, new SimHosts(), this::show, console, Chaos.none(), scheduler::nowNs);
        for (int rank = 0; rank < ranks; rank++) {
            if (incarnations[rank] > 0) {
                names.raise(rank, incarnations[rank]);
            }
        }
    }

    void start() {
        controller.protect(new SimJobStorage());
        job.output.setCalm(false);
        controller.start();
        scheduleCycle();
    }

    void resume() {
        Arrays.fill(replacing, true);
        perform(() -> {
            controller.protect(new SimJobStorage());
            controller.resume(OptionalInt.empty());
        });
    }

    OptionalInt outcome() {
        return dead || outcome == null ? OptionalInt.empty() : OptionalInt.of(outcome.status());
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

    /** Runs an event of {@code mpirun}'s, unless that is dead or its job is over. */
    void perform(Runnable event) {
        try {
            if (!dead && outcome == null) {
                event.run();
                restarting = false;
                afterEvent();
            }
        } catch (SimOutput.Kill inMidWrite) {
            if (restarting) {
                job.oracle.planted(Trouble.INTERRUPTED_RESTART);
            }
            job.killAllAndResume(() -> {});
        } catch (Killed inMidRestart) {
            job.oracle.planted(Trouble.INTERRUPTED_RESTART);
            job.oracle.forgive();
            job.killAllAndResume(() -> {});
        }
    }

    void onStarted(int rank) {
        controller.onEvent(new Event.Started(rank, new byte[0], ""), nowNs);
    }

    void onOutput(int rank, String text) {
        boolean strays = text.endsWith("\n")
                && processes[rank].replacement
                && job.plan.has(Trouble.DIVERGENCE)
                && controller.outputProgress(rank) == JobOutput.Progress.BEHIND
                && job.dice.nextInt(20) == 0;
        if (strays) {
            job.note("rank " + rank + " prints other lines");
            job.oracle.planted(Trouble.DIVERGENCE);
        }
        byte[] bytes = (strays ? "other\nlines\n" : text).getBytes(StandardCharsets.UTF_8);
        controller.onEvent(new Event.Output(rank, false, bytes), nowNs);
    }

    void onReport(int rank, Report report) {
        connected[rank] |= report instanceof Report.Hello;
        if (report instanceof Report.AtSavePoint || report instanceof Report.Waiting) {
            // A round takes many reports, and must not time out merely for that.
            nowNs -= EVENT_NS - 1;
            if (report instanceof Report.AtSavePoint) {
                stopped[rank] = true;
                job.tally.count(Tally.STOPS);
            }
            tickWhileStopped();
        }
        controller.onEvent(new Event.Reported(rank, report), nowNs);
        if (report instanceof Report.Broken) {
            // The controller acts on it after a while, even if no other event comes.
            later(() -> {});
        }
    }

    void onHostLost(int host) {
        controller.onHostLost(String.valueOf(host), "it does not answer");
    }

    void onEnded(int rank, int status) {
        if (connected[rank]) {
            controller.onEvent(new Event.Disconnected(rank), nowNs);
        }
        forget(rank);
        controller.onEvent(Event.Ended.of(rank, status, LoggedProgress.NONE), nowNs);
    }

    /** A rank that has stopped to save may wait for one that is busy outside MPI, until the controller's patience ends. */
    private void tickWhileStopped() {
        if (!ticking && IntStream.range(0, stopped.length).anyMatch(rank -> stopped[rank])) {
            ticking = true;
            scheduler.at(
                    scheduler.ticks() + TICK,
                    () -> perform(() -> {
                        ticking = false;
                        tickWhileStopped();
                    }));
        }
    }

    private void forget(int rank) {
        processes[rank] = null;
        stopped[rank] = false;
        connected[rank] = false;
        replacing[rank] = true;
    }

    private void onRewound(boolean fromCheckpoints) {
        job.oracle.onJobRestarted(reason, fromCheckpoints);
        job.cluster.forgetCopies();
        Arrays.fill(replacing, false);
        if (!fromCheckpoints) {
            job.scheduler.renewBudget();
        }
        restarting = true;
    }

    private void show(String text) {
        job.note(text);
        job.output.setCalm(true);
        console.tell("message " + job.trace().size());
        job.output.setCalm(false);
        reason = controller.isRunning() ? text : reason;
    }

    /** A job that ends on a full disk is resumed once there is room. */
    private void afterEvent() {
        nowNs += EVENT_NS;
        controller.endCycle(nowNs);
        job.oracle.checkAgreed(controller.agreedCheckpoints());
        if (!controller.isOver()) {
            scheduleCycle();
            return;
        }
        outcome = controller.finish(false);
        if (console.failure().isPresent()) {
            job.tally.count("resumes after the output's disk was full");
            job.killAllAndResume(() -> {});
        }
    }

    /** Other events may come first, as they do in the rest of a real cycle. */
    private void scheduleCycle() {
        if (controller.hasWork() && !cycleIsDue) {
            cycleIsDue = true;
            later(() -> {
                cycleIsDue = false;
                controller.beginCycle(nowNs);
            });
        }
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

    /** A host that is lost is replaced by a new one of the same name. */
    private final class SimHosts implements JobHosts {
        @Override
        public void order(int rank, Order order) {
            if (order instanceof Order.Launch launch) {
                processes[rank] = new SimProcess(job, SimLauncher.this, rank, launch.incarnation(), replacing[rank]);
                processes[rank].link.open();
            } else if (order instanceof Order.Notify notify) {
                stopped[rank] &=
                        !(notify.notice() instanceof Notice.SaveNow || notify.notice() instanceof Notice.Granted);
                processes[rank].link.deliver(notify.notice());
            } else if (!processes[rank].link.isCut()) {
                later(processes[rank]::kill);
            }
        }

        @Override
        public Place placeOf(int rank) {
            return new Place(String.valueOf(hosts[rank]), rank, "", "", 1);
        }

        @Override
        public String secretFor(Settings ofRank) {
            return "";
        }

        @Override
        public Notice.Layout layoutFor(int rank) {
            return new Notice.Layout(hosts, new String[0], "");
        }
    }

    private final class SimJobStorage implements JobStorage {
        @Override
        public JobSpec spec() {
            return spec;
        }

        @Override
        public String describePlaces() {
            return "memory";
        }

        @Override
        public Logs logs() {
            return new SimLogs(job, SimLauncher.this::onDiskStep, SimLauncher.this::onRewound);
        }

        @Override
        public OutputStore outputStore() {
            return job.output.shelf();
        }

        /** The ranks' processes may still run, and are ended only much later. */
        @Override
        public void evacuate(String host, IntUnaryOperator nextIncarnation) {
            for (int rank = 0; rank < hosts.length; rank++) {
                if (hosts[rank] == Integer.parseInt(host)) {
                    job.cluster.adopt(
                            rank,
                            nextIncarnation.applyAsInt(rank),
                            controller.agreedCheckpoints().getOrDefault(rank, 0L));
                    job.oracle.history(rank).forgive();
                    Optional.ofNullable(processes[rank]).ifPresent(this::cutOff);
                }
            }
        }

        private void cutOff(SimProcess victim) {
            victim.link.cut();
            victim.history.goAstray();
            scheduler.at(scheduler.ticks() + job.dice.nextInt(20_000), victim.fiber::abandon);
            forget(victim.rank);
        }
    }
}
