package mpjbuf;

/** A buffer is used in a way that its contents do not allow. */
public class BufferException extends Exception {
    private static final long serialVersionUID = 1;

    /** An exception with no message. */
    public BufferException() {}

    /** An exception with this message. */
    public BufferException(String message) {
        super(message);
    }

    /** An exception with this message and cause. */
    public BufferException(String message, Throwable cause) {
        super(message, cause);
    }
}
