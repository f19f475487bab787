package vmpi.vprotocol.capture.hooks;

import vmpi.vprotocol.capture.strand.Strand;

/** The times that the JDK writes into files unasked. They are logged under both protocols. */
public final class TimeStamps {
    private static final long KEY = Strand.keyOf("time stamp");

    /** The frames of this class and of {@code Date}. */
    private static final int FRAMES_BEFORE_CALLER = 2;

    private TimeStamps() {}

    public static long ofZipEntry(long ownMs) {
        return FactHooks.gauge(ownMs, KEY);
    }

    /** Of all the JDK's uses of {@code new Date()}, only the comment of {@code Properties.store} reaches the program. */
    public static long ofDate(long ownMs) {
        boolean stored = StackWalker.getInstance()
                .walk(frames -> frames.skip(FRAMES_BEFORE_CALLER)
                        .limit(1)
                        .anyMatch(caller -> caller.getClassName().equals("java.util.Properties")));
        return stored ? FactHooks.gauge(ownMs, KEY) : ownMs;
    }
}
