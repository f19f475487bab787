package vmpi.error;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reports faults of the environment and not of the job: no file descriptor, no shared memory, no permission, no
 * network.
 */
public final class Surroundings {
    private static volatile Consumer<String> onFault = what -> {};

    private Surroundings() {}

    /**
     * From now on a fault ends this process through {@code stopper}. A protected rank must not throw one: its program
     * might catch it, and would then do what no replay repeats.
     */
    public static void stopWith(Consumer<String> stopper) {
        onFault = stopper;
    }

    /** Write {@code throw} before it. {@code what} is a clause, such as "cannot read this file". */
    public static SurroundingsException fault(String what, @Nullable Throwable cause) {
        String text = cause == null ? what : what + ": " + reason(cause);
        onFault.accept(text);
        return new SurroundingsException(text, cause);
    }

    /** The system's words for a failure, without the path. */
    public static String reason(Throwable cause) {
        if (cause instanceof AccessDeniedException) {
            return "Permission denied";
        } else if (cause instanceof NoSuchFileException) {
            return "No such file or directory";
        }
        String reason = cause instanceof FileSystemException refusal ? refusal.getReason() : cause.getMessage();
        return reason == null ? cause.getClass().getSimpleName() : reason;
    }

    /** What the user is told when the job stops for a fault. */
    public static String explain(String what) {
        return what
                + ".\nThat is a fault of the job's surroundings. The job stops, and can be resumed once it is mended.";
    }
}
