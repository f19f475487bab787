package vmpi.error;

/** A call failed. The API hands this to the error handler in force, which ends the job or throws. */
public final class MpiError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorClass errorClass;
    private final String reason;

    MpiError(ErrorClass errorClass, String message) {
        super("MPI_ERR_" + errorClass + ": " + message);
        this.errorClass = errorClass;
        this.reason = message;
    }

    /** The message, without the class. */
    public String reason() {
        return reason;
    }

    public ErrorClass errorClass() {
        return errorClass;
    }
}
