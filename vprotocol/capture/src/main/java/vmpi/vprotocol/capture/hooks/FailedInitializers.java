package vmpi.vprotocol.capture.hooks;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** The classes of the class path whose initialisers have thrown. The JVM never tries such a class again, and nor must a restored rank. */
public final class FailedInitializers {
    private static final Set<String> NAMES = new ConcurrentSkipListSet<>();

    private FailedInitializers() {}

    public static List<String> names() {
        return List.copyOf(NAMES);
    }

    /** The initialiser that calls this is about to throw. */
    public static void note() {
        add(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass());
    }

    /** Takes the place of such an initialiser in a restored rank. */
    public static void failAgain() {
        add(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass());
        throw new IllegalStateException("its initialiser failed before this rank was restarted");
    }

    private static void add(Class<?> type) {
        if (type.getClassLoader() == ClassLoader.getSystemClassLoader() && !type.isHidden()) {
            NAMES.add(type.getName());
        }
    }
}
