package vmpi.vprotocol.capture.hooks;

import vmpi.vprotocol.capture.strand.Prelude;

/** Tells the {@link Prelude} where the program is in the loops that save checkpoints. */
public final class LoopMarks {
    private LoopMarks() {}

    public static void expect() {
        prelude().expectLoop();
    }

    public static void top(long loop) {
        prelude().onLoopTop(loop);
    }

    public static void beforeCall(long loop) {
        prelude().beforeCallIn(loop);
    }

    public static void afterCall(long loop) {
        prelude().afterCallIn(loop);
    }

    public static void saving() {
        prelude().onSaveCall();
    }

    private static Prelude prelude() {
        return ProcessCapture.get().capture().prelude();
    }
}
