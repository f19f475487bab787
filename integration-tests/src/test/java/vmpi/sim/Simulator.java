package vmpi.sim;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Runs random jobs, one for each seed. */
final class Simulator implements AutoCloseable {
    private static final int TRACE_LINES = 60;

    private final Threads threads = new Threads();
    private final Tally tally = new Tally();

    Tally tally() {
        return tally;
    }

    /** Runs a job, and returns all that happened in it. Throws, with the way to repeat it, if it breaks a promise. */
    List<Object> run(long seed) {
        return run(seed, Plan::random);
    }

    List<Object> run(long seed, Function<SplittableRandom, Plan> planner) {
        SplittableRandom dice = new SplittableRandom(seed);
        Plan plan = planner.apply(dice);
        RandomProgram program = new RandomProgram(plan, dice.split());
        try (Job job = new Job(plan, program, dice, threads, tally)) {
            if (plan.files()) {
                program.provide(job.volume);
            }
            new Faults(job, program.ticks()).arm();
            try {
                job.finish();
            } catch (AssertionError e) {
                throw new AssertionError(describe(seed, job, e), e.getCause());
            }
            tally.count(plan.pessimist() ? "jobs under pessimist" : "jobs under sender-based");
            tally.add("steps", job.scheduler.steps());
            return List.of(job.trace(), job.oracle.history(0).entries(), job.scheduler.ticks());
        }
    }

    @Override
    public void close() {
        threads.close();
    }

    private static String describe(long seed, Job job, AssertionError failure) {
        List<String> trace = job.trace();
        return "seed " + seed + ": " + failure.getMessage() + "\n" + job.plan + "\n"
                + String.join("\n", trace.subList(Math.max(0, trace.size() - TRACE_LINES), trace.size()))
                + "\nRepeat it with: mvn -Dquick test -Dtest='" + (job.plan.hosts() > 1 ? "Hosts" : "")
                + "SimulatorTest#random*'"
                + " -Dsimulator.crashes=0 -Dsimulator.seed=" + seed;
    }
}
