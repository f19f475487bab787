package vmpi.vprotocol.capture.hooks;

import java.util.Optional;
import java.util.Random;
import vmpi.vprotocol.capture.strand.Strand;
import vmpi.vprotocol.classes.ClassWatch;

/**
 * Logs the bytes that the program's classes draw from a {@code SecureRandom}. They are the generator's own, so nothing
 * but the log gives them away, and they are fresh again as soon as a replay ends. What counts is who draws, and not who
 * made the generator: one that the program hands to the JDK's cryptography never gives that a repeated byte.
 */
public final class SecureRandoms {
    private static final long KEY = Strand.keyOf("secrets");
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** Classes that only pass random numbers on to their caller. */
    private static final String[] GO_BETWEENS = {
        SecureRandoms.class.getName(), "java.util.", "java.math.", "jdk.internal.util.random."
    };

    private SecureRandoms() {}

    /** Ends each method of {@code SecureRandom} that fills an array. */
    public static void drawn(byte[] bytes) {
        ProcessCapture.Installed installed = ProcessCapture.find();
        if (installed != null
                && drawer().filter(type -> isCovered(type, installed)).isPresent()) {
            LoggedBytes.read(KEY, bytes);
        }
    }

    /** Ends the one that returns an array. */
    public static byte[] generated(byte[] bytes) {
        drawn(bytes);
        return bytes;
    }

    private static Optional<Class<?>> drawer() {
        return WALKER.walk(frames -> frames.<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                .filter(type -> !Random.class.isAssignableFrom(type))
                .filter(type -> !Coverage.startsWithAny(type.getName(), GO_BETWEENS))
                .findFirst());
    }

    private static boolean isCovered(Class<?> type, ProcessCapture.Installed installed) {
        return type.getClassLoader() != null
                && !ClassWatch.isJdks(type.getModule())
                && installed.coverage().includes(type.getName());
    }
}
