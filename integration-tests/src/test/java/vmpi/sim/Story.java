package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import vmpi.comm.Mode;

/**
 * A job that a test directs call by call. Each direction is added to its rank's program, and the job runs until
 * nothing moves. A replacement runs that program from the top, and the {@link Oracle} watches as in any other job.
 */
final class Story implements AutoCloseable {
    private static final long ROOMY = 1L << 40;

    private final Threads threads = new Threads();
    private final List<Role> roles = new ArrayList<>();
    private final Job job;
    private boolean ending;

    Story(int ranks, boolean pessimist, long quotaBytes, Trouble... troubles) {
        this(Plan.plain(ranks, pessimist, quotaBytes, Set.of(troubles)));
    }

    Story(Plan plan) {
        for (int rank = 0; rank < plan.ranks(); rank++) {
            roles.add(new Role(rank));
        }

        job = new Job(plan, node -> roles.get(node.rank()).play(node), new SplittableRandom(1), threads, new Tally());
        settle();
    }

    static Story pessimist(int ranks) {
        return new Story(ranks, true, ROOMY);
    }

    static Story senderBased(int ranks) {
        return new Story(ranks, false, ROOMY);
    }

    static Story withFiles(int ranks) {
        return new Story(Plan.plain(ranks, true, ROOMY, Set.of()).withFiles());
    }

    static Story onHostsOfTheirOwn(int ranks) {
        return new Story(Plan.plain(ranks, true, ROOMY, Set.of()).withHosts(ranks));
    }

    Role rank(int rank) {
        return roles.get(rank);
    }

    Job job() {
        return job;
    }

    /** No time passes between one rank's call and another's. */
    void allDo(Consumer<Actor> call) {
        roles.forEach(role -> role.script.add(call));
        settle();
    }

    /** All that {@code mpirun} has said. */
    String told() {
        return String.join("\n", job.trace());
    }

    /** Kills {@code mpirun} and every rank, runs {@code meanwhile}, and resumes the job. */
    void resume(Runnable meanwhile) {
        job.killAllAndResume(meanwhile);
        settle();
    }

    /** The host goes with its disk, and the job runs until nothing moves. */
    void destroyHost(int host) {
        new HostFaults(job, new SplittableRandom(1)).lose(host, true);
        settle();
    }

    /** Every rank calls {@code Finalize}, and the oracle judges the job. */
    void end() {
        ending = true;
        job.scheduler.changed();
        job.finish();
    }

    @Override
    public void close() {
        try (threads) {
            job.close();
        }
    }

    private void settle() {
        job.scheduler.changed();
        job.scheduler.run();
    }

    /** One rank, across its processes. */
    final class Role {
        private final int rank;
        private final List<Consumer<Actor>> script = new ArrayList<>();
        private Actor actor;
        private boolean startsLate;

        private Role(int rank) {
            this.rank = rank;
        }

        Role does(Consumer<Actor> call) {
            script.add(call);
            settle();
            return this;
        }

        Role send(int to, String text) {
            return does(me -> me.send(to, text, Mode.STANDARD));
        }

        Role receive(int from) {
            return does(me -> me.post(from).await());
        }

        Role post(int from) {
            return does(me -> me.post(from));
        }

        Role await() {
            return does(Actor::await);
        }

        Role progress() {
            return does(me -> me.world().engine().pml().progress());
        }

        /** Lower ranks have earlier turns. */
        Role files(FileCall... calls) {
            Stream.of(calls).forEach(call -> does(me -> me.node().files().make(rank, call)));
            return this;
        }

        /** Kills the process at the job's next step of this kind, which must be its own. */
        Role crashAt(Step step) {
            job.scheduler.setTrap(step, () -> process().kill());
            return this;
        }

        /** Returns once the replacement has got as far as it can. */
        Role crash() {
            process().kill();
            settle();
            return this;
        }

        /** The process takes no further step until {@link #thaw}. */
        Role freeze() {
            process().fiber.setFrozen(true);
            return this;
        }

        /** Freezes the process just after the job's next step of this kind, which must be its own. */
        void freezeAfter(Step step) {
            job.scheduler.setTrap(step, () -> process().fiber.freezeAtNextStep());
        }

        Role thaw() {
            process().fiber.setFrozen(false);
            settle();
            return this;
        }

        /** Its next process waits before {@code Init}, until {@link #start}. */
        Role startLate() {
            startsLate = true;
            return this;
        }

        Role start() {
            startsLate = false;
            settle();
            return this;
        }

        SimProcess process() {
            return job.launcher().process(rank);
        }

        /** What the current process has received or found, in order. */
        List<String> seen() {
            return actor.seen;
        }

        /** Whether the current process has done all that it was told to. */
        boolean isDone() {
            return actor.line[0] == script.size();
        }

        private void play(Node node) {
            node.await(() -> !startsLate);
            Actor me = new Actor(node);
            actor = me;
            while (true) {
                node.await(() -> ending || me.line[0] < script.size());
                if (me.line[0] == script.size()) {
                    node.finish();
                    return;
                }
                script.get(me.line[0]).accept(me);
                me.line[0]++;
            }
        }
    }
}
