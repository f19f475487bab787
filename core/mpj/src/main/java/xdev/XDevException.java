package xdev;

/** Programs for MPJ Express catch or declare it. vmpi never throws it. */
public class XDevException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** With no message. */
    public XDevException() {}

    /** With a message. */
    public XDevException(String message) {
        super(message);
    }

    /** With a cause. */
    public XDevException(Throwable cause) {
        super(cause);
    }
}
