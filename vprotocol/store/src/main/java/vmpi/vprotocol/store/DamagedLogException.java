package vmpi.vprotocol.store;

import org.jspecify.annotations.Nullable;

/** Stored data is missing, cut short, altered or in an unknown format. The message says whose, and where. */
public final class DamagedLogException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DamagedLogException(String message) {
        super(message);
    }

    public DamagedLogException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
