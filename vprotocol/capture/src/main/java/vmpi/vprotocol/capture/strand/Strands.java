package vmpi.vprotocol.capture.strand;

import java.util.HashMap;
import java.util.Map;
import org.agrona.collections.Int2IntHashMap;

/** Knows which strand each thread of one rank is running. The thread that makes it runs the first strand. */
public final class Strands {
    @SuppressWarnings("ThreadLocalUsage") // One JVM may hold many ranks.
    private final ThreadLocal<Runner> runners = new Runners();

    private final Strand first = new Strand(0, false, false);
    private final Map<String, Integer> initialized = new HashMap<>();
    private volatile boolean setUpOver;
    private volatile boolean jumped;

    public Strands() {
        runners.set(new Runner(first));
    }

    public Runner ofThisThread() {
        return runners.get();
    }

    public Strand current() {
        return runners.get().strand();
    }

    public boolean isFirst(Strand strand) {
        return strand == first;
    }

    /** The strand for a class's initialiser. Which thread runs that, and when, differs between processes. */
    public synchronized Strand ofInitializer(String className) {
        int namesakes = initialized.getOrDefault(className, 0);
        initialized.put(className, namesakes + 1);
        return new Strand(Strand.mix(Strand.mix(Strand.keyOf(className)) + namesakes), true, jumped);
    }

    /** Whether {@code Checkpoint.restore} has been called. */
    public boolean isSetUpOver() {
        return setUpOver;
    }

    /**
     * Whether the log's readings are the ones that this strand is about to take. They are not if the set-up started it,
     * and the rank has since jumped to a checkpoint without it.
     */
    public boolean isInStep(Strand strand) {
        return strand.isAfterJump() || !jumped;
    }

    void endSetUp(boolean byJump) {
        if (byJump) {
            current().joinAfterJump();
        }
        jumped = byJump;
        setUpOver = true;
    }

    /** A new thread's strand is made by its parent, as that constructs it. */
    private static final class Runners extends InheritableThreadLocal<Runner> {
        /** A thread's site is this plus a hash of the method that constructs it. Format 1 has fixed the number. */
        private static final long FIRST_SITE = -1132345551009L;

        /** How many threads with no parent there have been, by the hash of their name. */
        private final Int2IntHashMap orphans = new Int2IntHashMap(0);

        /**
         * A thread that inherits no thread-locals has no parent, and is identified by its name and a count. One that the
         * JVM attaches has no name while it constructs itself.
         */
        @Override
        protected synchronized Runner initialValue() {
            int name = String.valueOf(Thread.currentThread().getName()).hashCode();
            long earlier = orphans.put(name, orphans.get(name) + 1);
            // An empty name has the hash 0, which is the id of the first strand.
            return new Runner(new Strand(
                    name != 0 && earlier == 0 ? name : Strand.mix(Strand.mix(name) + earlier + 1), false, false));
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
            return new Runner(parent.strand().child(site));
        }
    }
}
