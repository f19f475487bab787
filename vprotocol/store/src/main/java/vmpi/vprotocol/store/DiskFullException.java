package vmpi.vprotocol.store;

import org.jspecify.annotations.Nullable;

/** Nothing more can be stored. What was stored before is intact. */
public final class DiskFullException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DiskFullException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
