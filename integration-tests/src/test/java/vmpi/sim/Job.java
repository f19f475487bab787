package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** One simulated job: its machine, its current {@code mpirun}, and the oracle that watches both. */
final class Job implements AutoCloseable {
    /** A waiting rank here wakes only at a change. A real one keeps asking, and so looks at its peers' logs again within this time. */
    private static final long WATCH_REST_NS = 20_000_000;

    final Plan plan;
    final Consumer<Node> program;
    final SplittableRandom dice;
    final Scheduler scheduler;
    final Storage storage;
    final Network network;
    final Cluster cluster;
    final Tally tally;
    final Oracle oracle;
    final SimOutput output;
    final SimHeaps heaps = new SimHeaps();

    /** Null unless the program uses files. */
    final Volume volume;

    private final List<String> trace = new ArrayList<>();
    private SimLauncher launcher;
    private int resumes;

    Job(Plan plan, Consumer<Node> program, SplittableRandom dice, Executor threads, Tally tally) {
        this.plan = plan;
        this.program = program;
        this.dice = dice;
        this.tally = tally;
        this.scheduler = new Scheduler(threads, dice.split(), plan.longestTurn(), plan.hosts());
        this.storage = new Storage(plan.ranks(), plan.diskBytes());
        this.network = new Network(scheduler, plan);
        this.cluster = new Cluster(this);
        this.oracle = new Oracle(plan, tally);
        this.output = new SimOutput(plan, dice.split(), tally);
        this.volume = plan.files() ? new Volume(scheduler, dice.split()) : null;
        launcher = new SimLauncher(this, new int[plan.ranks()]);
        launcher.start();
    }

    SimLauncher launcher() {
        return launcher;
    }

    int resumes() {
        return resumes;
    }

    /** Runs the job to its end, and checks all that it has done. */
    void finish() {
        scheduler.run();
        for (long changes = -1; launcher.outcome().isEmpty() && changes != scheduler.changes(); ) {
            scheduler.skip(WATCH_REST_NS);
            scheduler.changed();
            changes = scheduler.changes();
            scheduler.run();
        }
        if (launcher.outcome().isEmpty()) {
            throw new AssertionError("the job hangs:" + launcher.describeRanks());
        }
        if (launcher.outcome().getAsInt() != 0) {
            oracle.checkStoppedJob(trace.get(trace.size() - 1));
            return;
        }
        oracle.checkFinishedJob(output.screen());
        if (plan.files()) {
            oracle.checkFiles(volume);
        }
    }

    /** Kills {@code mpirun} and every rank, runs {@code meanwhile}, and resumes the job. */
    void killAllAndResume(Runnable meanwhile) {
        int[] incarnations = launcher.die();
        cluster.forgetCopies();
        note("mpirun is killed, with every rank");
        tally.count("resumes");
        resumes++;
        scheduler.at(scheduler.ticks() + 1, () -> {
            meanwhile.run();
            launcher = new SimLauncher(this, incarnations);
            launcher.resume();
        });
    }

    void note(String text) {
        trace.add(scheduler.ticks() + ": " + text);
    }

    /** The faults, and what {@code mpirun} has said, each with its tick. */
    List<String> trace() {
        return trace;
    }

    @Override
    public void close() {
        try (volume) {
            scheduler.stop();
        }
    }
}
