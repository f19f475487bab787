package vmpi.vprotocol.capture.hooks;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import org.jspecify.annotations.Nullable;
import vmpi.memory.SavedHashes;

/**
 * Gives each object of the set-up its hash as it is made. A process that jumps to a checkpoint skips the step that first
 * hashed it, and would give it another. A hashed object can never be optimised away, so this is only for programs that
 * call {@code Checkpoint.restore}, and only until they have, and have come to their loop.
 */
public final class SetUpObjects {
    private static boolean wanted;
    private static boolean forbidden;

    private SetUpObjects() {}

    /** The program uses {@code Checkpoint}. */
    public static void want() {
        wanted = !forbidden;
    }

    /** The rank has an image, which has no set-up to go back to. From now on calls of {@code Checkpoint} do nothing. */
    public static void forbid() {
        forbidden = true;
    }

    public static boolean areWanted() {
        return wanted;
    }

    /** Comes after an array of arrays has been made, down to this depth. */
    public static void madeNested(Object array, int depth) {
        if (wanted && Switch.SITE.getTarget() == Switch.ON) {
            fix(array);
            for (int i = 0; depth > 1 && i < ((Object[]) array).length; i++) {
                madeNested(((Object[]) array)[i], depth - 1);
            }
        }
    }

    /** Comes after an object has been made. */
    public static void made(@Nullable Object object) {
        if (wanted && Switch.SITE.getTarget() == Switch.ON) {
            fix(object);
        }
    }

    private static void fix(@Nullable Object object) {
        if (ProcessCapture.STRANDS.isSetUpOver()) {
            Switch.SITE.setTarget(MethodHandles.constant(boolean.class, false));
        } else if (!SavedHashes.isRestoring()) {
            Identities.fixInSetUp(object);
        }
    }

    /** The compiler takes a call site's target for a constant, so once it is off no trace of {@link #made} is left. */
    private static final class Switch {
        static final MethodHandle ON = MethodHandles.constant(boolean.class, true);
        static final MutableCallSite SITE = new MutableCallSite(ON);
    }
}
