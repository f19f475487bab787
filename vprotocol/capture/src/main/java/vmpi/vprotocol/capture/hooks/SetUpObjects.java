package vmpi.vprotocol.capture.hooks;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/**
 * Gives each object of the set-up its hash as it is made. A process that jumps to a checkpoint skips the step that first
 * hashed it, and would give it another. A hashed object can never be optimised away, so this is only for programs that
 * call {@code Checkpoint.restore}, and only until they do.
 */
public final class SetUpObjects {
    private static boolean wanted;

    private SetUpObjects() {}

    /** The program has a call of {@code Checkpoint.restore}. */
    public static void want() {
        wanted = true;
    }

    /** Comes after each call of {@code Object}'s constructor. */
    public static void made(Object object) {
        if (wanted && Switch.SITE.getTarget() == Switch.ON) {
            fix(object);
        }
    }

    private static void fix(Object object) {
        if (ProcessCapture.STRANDS.isSetUpOver()) {
            Switch.SITE.setTarget(MethodHandles.constant(boolean.class, false));
        } else {
            Identities.fix(object);
        }
    }

    /** The compiler takes a call site's target for a constant, so once it is off no trace of {@link #made} is left. */
    private static final class Switch {
        static final MethodHandle ON = MethodHandles.constant(boolean.class, true);
        static final MutableCallSite SITE = new MutableCallSite(ON);
    }
}
