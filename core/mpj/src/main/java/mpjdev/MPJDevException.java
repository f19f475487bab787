package mpjdev;

import xdev.XDevException;

/** Programs for MPJ Express catch or declare it. vmpi never throws it. */
public class MPJDevException extends XDevException {
    private static final long serialVersionUID = 1L;

    /** With no message. */
    public MPJDevException() {}

    /** With a message. */
    public MPJDevException(String message) {
        super(message);
    }

    /** With a cause. */
    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
