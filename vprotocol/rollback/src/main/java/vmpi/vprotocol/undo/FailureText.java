package vmpi.vprotocol.undo;

import java.nio.file.FileSystemException;

/** Puts failures into words. */
public final class FailureText {
    private FailureText() {}

    /** The message of some of the JDK's exceptions is only a path. */
    public static String of(Exception failure) {
        boolean bare = failure instanceof FileSystemException refusal && refusal.getReason() == null;
        return bare || failure.getMessage() == null
                ? failure.getClass().getSimpleName() + ": " + failure.getMessage()
                : failure.getMessage();
    }
}
