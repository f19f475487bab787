package mpi;

import vmpi.error.MpiError;

/** A call failed while {@link MPI#ERRORS_RETURN} was in force, or was made before {@code Init} or after {@code Finalize}. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errorClass;

    /** An error of class {@link MPI#ERR_OTHER}. */
    public MPIException(String message) {
        super(message);
        this.errorClass = MPI.ERR_OTHER;
    }

    /** An error of class {@link MPI#ERR_OTHER}. */
    public MPIException(Throwable cause) {
        super(cause);
        this.errorClass = MPI.ERR_OTHER;
    }

    MPIException(MpiError error) {
        super(error.getMessage());
        this.errorClass = error.errorClass().code();
    }

    /** One of the {@code ERR_} constants of {@link MPI}. */
    public int getErrorClass() {
        return errorClass;
    }

    /** The same as the {@linkplain #getErrorClass class}. */
    public int getErrorCode() {
        return errorClass;
    }
}
