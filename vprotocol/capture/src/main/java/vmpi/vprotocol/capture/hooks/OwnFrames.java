package vmpi.vprotocol.capture.hooks;

import java.util.Arrays;

/** Keeps the hooks out of the stack traces that a program sees. */
final class OwnFrames {
    private OwnFrames() {}

    static void removeFrom(Throwable thrown) {
        thrown.setStackTrace(Arrays.stream(thrown.getStackTrace())
                .filter(frame -> !frame.getClassName().startsWith(OwnFrames.class.getPackageName()))
                .toArray(StackTraceElement[]::new));
    }
}
