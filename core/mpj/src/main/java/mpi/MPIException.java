package mpi;

/** An MPI call has failed. The message names MPI's error class, and gives the cause. */
public class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** An exception with no message. */
    public MPIException() {}

    /** An exception with this message. */
    public MPIException(String message) {
        super(message);
    }

    /** An exception with this cause. */
    public MPIException(Throwable cause) {
        super(cause);
    }
}
