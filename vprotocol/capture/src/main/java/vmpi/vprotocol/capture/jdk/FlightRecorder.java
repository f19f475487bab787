package vmpi.vprotocol.capture.jdk;

import java.util.List;

/**
 * Tells the file calls of the JDK's Flight Recorder from the program's. It names its files after the time and the
 * process, and uses them on any thread, so a replay could not repeat them.
 */
public final class FlightRecorder {
    private static final List<String> ON_BEHALF_OF_OTHERS = List.of("java.", "sun.", "jdk.internal.", "vmpi.");

    private static volatile boolean loaded;

    private FlightRecorder() {}

    /** Is told the internal name of each class of the JDK that is loaded, so that other jobs walk no stacks. */
    public static void onClass(String name) {
        if (name.startsWith("jdk/jfr/")) {
            loaded = true;
        }
    }

    static boolean isCalling() {
        return loaded
                && StackWalker.getInstance()
                        .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                                .filter(name -> ON_BEHALF_OF_OTHERS.stream().noneMatch(name::startsWith))
                                .findFirst())
                        .filter(name -> name.startsWith("jdk.jfr."))
                        .isPresent();
    }
}
