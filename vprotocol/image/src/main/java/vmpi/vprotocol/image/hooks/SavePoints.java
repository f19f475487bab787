package vmpi.vprotocol.image.hooks;

import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;

/**
 * A <em>save point</em> comes before each statement that communicates: {@code saveIfDue(variables)}.
 *
 * <p>An object that the compiler has optimised away reads as null in its frame. So the variables that are still needed
 * are passed to a method that is never inlined, at a save point and before each statement that may lead to one.
 */
public final class SavePoints {
    private static volatile boolean due;
    private static volatile Runnable action = () -> {};

    private static volatile Runnable actionInCall = () -> {};

    private SavePoints() {}

    /** Sets what a save point does when it is due: one in the program, and one inside an MPI call. */
    public static void install(Runnable onDue, Runnable onDueInCall) {
        action = onDue;
        actionInCall = onDueInCall;
    }

    /** Makes the next save point due. Any thread may call it. */
    public static void wake() {
        due = true;
    }

    @DontInline
    public static void keep(@Nullable Object a, @Nullable Object b, @Nullable Object c, @Nullable Object d) {
        // Being passed here is all that it takes. Where it can, mpirun has the compiler treat this as a blackhole.
    }

    /** Inlined, the branch would be compiled as never taken, and the first save would throw away the program's compiled code. */
    @DontInline
    public static void saveIfDue(@Nullable Object a, @Nullable Object b, @Nullable Object c, @Nullable Object d) {
        if (due) {
            save();
        }
    }

    /** For {@code Gate.saveBetweenSteps}. A restore goes on as if it had returned false. */
    @DontInline
    public static boolean saveInCallIfDue() {
        if (due) {
            due = false;
            actionInCall.run();
        }
        return true;
    }

    @DontInline
    private static void save() {
        due = false;
        action.run();
    }
}
