package vmpi.vprotocol.capture.strand;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Knows which strand each thread of one rank is running. The thread that makes it runs the first strand. */
public final class Strands {
    @SuppressWarnings("ThreadLocalUsage") // One JVM may hold many ranks.
    final ThreadLocal<Runner> runners = new Runners();

    final Orphans orphans = new Orphans();
    private final Strand first = new Strand(0, false, false);
    private final Runner firstRunner = new Runner(first, Runner.Phase.IN_STEP);
    private final Thread firstThread = Thread.currentThread();
    private final Map<String, Integer> initialized = new HashMap<>();
    private final SetUpThreads setUpThreads = new SetUpThreads();
    private volatile boolean setUpOver;

    /** The states of the set-up's threads in the checkpoint that this process has jumped to; null if it has not. */
    private volatile @Nullable Map<Long, byte[]> jumpedTo;

    /** Whether that is set. It is not volatile, so that a loop may ask once. The set-up's threads are idle during a jump. */
    private boolean hasJumped;

    public Strands() {
        runners.set(firstRunner);
    }

    @SuppressWarnings("ReferenceEquality")
    public Runner ofThisThread() {
        if (Thread.currentThread() == firstThread) {
            return firstRunner;
        }
        Runner runner = runners.get();
        if (runner.phase == Runner.Phase.NEW || (hasJumped && runner.phase == Runner.Phase.OF_SET_UP)) {
            catchUp(runner);
        }
        return runner;
    }

    public Strand current() {
        return ofThisThread().strand();
    }

    public boolean isFirst(Strand strand) {
        return strand == first;
    }

    /** The strand for a class's initialiser. Which thread runs that, and when, differs between processes. */
    public synchronized Strand ofInitializer(String className) {
        int namesakes = initialized.getOrDefault(className, 0);
        initialized.put(className, namesakes + 1);
        return new Strand(Strand.mix(Strand.mix(Strand.keyOf(className)) + namesakes), true, jumpedTo != null);
    }

    /** Whether the program is past {@code Checkpoint.restore} and the {@link Prelude}. */
    public boolean isSetUpOver() {
        return setUpOver;
    }

    /**
     * Whether the log's readings are the ones that this strand is about to take. They are not if the set-up started it,
     * and the rank has since jumped to a checkpoint that does not hold it.
     */
    public boolean isInStep(Strand strand) {
        return strand.isAfterJump() || jumpedTo == null;
    }

    List<Strand> setUpThreads() {
        return setUpThreads.alive();
    }

    void endSetUp() {
        setUpOver = true;
    }

    /** The calling thread has loaded its state. Each other thread loads its own when it next needs its strand. */
    void jump(Map<Long, byte[]> threads) {
        if (!threads.isEmpty()) {
            SetUpThreads.awaitIdle();
        }
        current().joinAfterJump();
        hasJumped = true;
        jumpedTo = threads;
        Draws.forgetClaims();
    }

    /** Each phase is set first, since what follows may hash an object and so come here again. */
    private void catchUp(Runner runner) {
        if (runner.phase == Runner.Phase.NEW) {
            runner.phase = Runner.Phase.OF_SET_UP;
            setUpThreads.add(runner.own());
        }
        Map<Long, byte[]> states = jumpedTo;
        if (states != null && runner.phase == Runner.Phase.OF_SET_UP) {
            runner.phase = Runner.Phase.IN_STEP;
            Strand own = runner.own();
            byte[] state = states.get(own.id());
            if (state != null || own.isUnused()) {
                own.load(state == null ? SavedStrands.NO_STATE : state);
                own.joinAfterJump();
            }
        }
    }

    /** A new thread's strand is made by its parent, as that constructs it. */
    private final class Runners extends InheritableThreadLocal<Runner> {
        /** A thread's site is this plus a hash of the method that constructs it. Format 1 has fixed the number. */
        private static final long FIRST_SITE = -1132345551009L;

        @Override
        protected Runner initialValue() {
            // The common pool may have cleared the thread's last runner, which then releases nothing.
            Draws.forgetOwnClaim();
            // A thread that the JVM attaches has no name at first.
            long id = orphans.nextId(String.valueOf(Thread.currentThread().getName()));
            return new Runner(new Strand(id, false, false), Runner.Phase.IN_STEP);
        }

        /** Pools and libraries start threads when they see fit, and so must not count at the program's own sites. */
        @Override
        protected Runner childValue(Runner parent) {
            long site = StackWalker.getInstance()
                    .walk(frames -> frames.filter(frame -> !frame.getClassName().startsWith("java.lang.Thread")
                                    && !frame.getClassName().equals(Runners.class.getName()))
                            .limit(1)
                            .mapToLong(frame -> frame.getClassName().hashCode() * 31L
                                    + frame.getMethodName().hashCode())
                            .reduce(FIRST_SITE, Long::sum));
            if (parent.phase != Runner.Phase.IN_STEP) {
                catchUp(parent);
            }
            boolean ofSetUp = !setUpOver || parent.strand().isLasting();
            return new Runner(parent.strand().child(site), ofSetUp ? Runner.Phase.NEW : Runner.Phase.IN_STEP);
        }
    }
}
