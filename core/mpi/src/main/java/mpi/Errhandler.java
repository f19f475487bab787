package mpi;

import vmpi.handle.Arguments;
import vmpi.handle.ErrorHandler;

/** What an error leads to: {@link MPI#ERRORS_ARE_FATAL}, {@link MPI#ERRORS_ABORT} or {@link MPI#ERRORS_RETURN}. */
public final class Errhandler {
    private final ErrorHandler.Policy policy;

    Errhandler(ErrorHandler.Policy policy) {
        this.policy = policy;
    }

    static Errhandler of(ErrorHandler handler) {
        return switch (handler.policy()) {
            case FATAL -> MPI.ERRORS_ARE_FATAL;
            case ABORT -> MPI.ERRORS_ABORT;
            case RETURN -> MPI.ERRORS_RETURN;
        };
    }

    static void install(Errhandler chosen, ErrorHandler handler) {
        handler.setPolicy(Arguments.present(chosen, "the error handler").policy);
    }
}
