package vmpi.sim;

import vmpi.control.Report;
import vmpi.pml.Idler;

/** One incarnation of a rank, from its launch to its exit status. */
final class SimProcess implements Idler {
    /** How far a process has got. */
    enum Phase {
        STARTING,
        REPLAYING,
        LIVE,
        SAVING,
        FINALIZING,
        EXITING
    }

    private static final int KILLED = 128 + 9;

    /** Far longer than a real pause, so that a time-out of seconds takes few steps. */
    private static final long PAUSE_NS = 250_000_000;

    final Job job;
    final int rank;
    final int incarnation;
    final Fiber fiber;
    final SimLink link;
    final Network.Port port;
    final History.Cursor history;

    /** Whether it follows a crash or a resume, and not a start of the whole job. */
    final boolean replacement;

    Phase phase = Phase.STARTING;
    int pauses;
    boolean inFileCall;
    /** How often it has waited. Each wait makes what it has read from other hosts stale. */
    long waits;

    private boolean caughtUp;
    private int status = KILLED;
    private Node node;

    SimProcess(Job job, SimLauncher launcher, int rank, int incarnation, boolean replacement) {
        this.job = job;
        this.rank = rank;
        this.incarnation = incarnation;
        this.replacement = replacement;
        this.caughtUp = incarnation == 0;
        this.link = new SimLink(job.scheduler, launcher, this);
        this.fiber = new Fiber(job.scheduler, this::main, () -> link.close(status));
        this.port = job.network.new Port(fiber, rank, incarnation, link::breaks);
        this.history = job.oracle.history(rank).cursor(job.scheduler::ticks);
        job.scheduler.add(fiber);
    }

    void kill() {
        if (!fiber.isDead()) {
            fiber.kill();
            port.cut(job.dice);
        }
    }

    /** Never returns; write {@code throw} before it. */
    Error exit(int exitStatus) {
        fiber.step(Step.COMPUTE);
        status = exitStatus;
        fiber.kill();
        throw new Killed();
    }

    /** The ranks of a host that is cut off run on, but no longer reach the files once the host has been given up. */
    void stepOnFiles(Step step) {
        fiber.step(step);
        if (link.isCut() && history.isAstray()) {
            fiber.abandon();
            throw new Killed();
        }
    }

    void onCaughtUp() {
        if (history.isAstray() && !link.isCut()) {
            throw new AssertionError(this + " has gone live, though it has left the path of its predecessors");
        }
        caughtUp = true;
    }

    Oracle.Channels channels() {
        return node.channels();
    }

    boolean hasInitialized() {
        return phase != Phase.STARTING;
    }

    Phase phase() {
        return caughtUp || phase == Phase.STARTING ? phase : Phase.REPLAYING;
    }

    String describe() {
        return this + ", " + phase() + (node == null ? "" : ": " + node.describe());
    }

    @Override
    public void idle(int rounds) {
        if (!caughtUp) {
            throw new AssertionError(this + " waits for others in mid-replay: " + node.describe());
        }
        if (link.takeCall()) {
            fiber.pass();
        } else {
            fiber.await();
        }
        waits++;
    }

    @Override
    public void awaitLog(int rounds) {
        job.tally.count("waits for a message to be sent again");
        fiber.await();
        waits++;
    }

    @Override
    public boolean linger(int rounds) {
        missed();
        return rounds < 2;
    }

    @Override
    public void missed() {
        waits++;
        if (job.dice.nextInt(3) == 0) {
            fiber.stallUntil(job.scheduler.ticks() + job.dice.nextInt(job.plan.longestTurn()));
            fiber.pass();
        }
    }

    @Override
    public void pause() {
        pauses++;
        waits++;
        job.scheduler.skip(PAUSE_NS);
        fiber.pass();
    }

    @Override
    public String toString() {
        return "rank " + rank + " (incarnation " + incarnation + ")";
    }

    private void main() {
        try {
            node = new Node(this);
            job.program.accept(node);
            node.end();
        } catch (RuntimeException e) {
            if (!history.isAstray()) {
                throw e;
            }
            link.tell(new Report.Exiting(1, "threw " + e.getClass().getName()));
            throw exit(1);
        }
        node.stabilize();
        history.end();
        phase = Phase.EXITING;
        link.tell(new Report.Exiting(Report.Exiting.UNKNOWN, "returned from main"));
        throw exit(0);
    }
}
