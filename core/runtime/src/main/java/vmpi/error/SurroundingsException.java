package vmpi.error;

import org.jspecify.annotations.Nullable;

/**
 * The machine or the network has refused something that the job needs. Nothing is wrong with the program or its logs, so
 * the job must stop as it is, to be resumed. {@link Surroundings#fault} makes it.
 */
public final class SurroundingsException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SurroundingsException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
