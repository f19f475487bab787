package vmpi.handle;

import vmpi.control.Supervisor;
import vmpi.error.CallSite;
import vmpi.error.MpiError;

/** Decides what an error on one communicator, window or file leads to. */
public final class ErrorHandler {
    /** Both fatal policies end the whole job. */
    public enum Policy {
        FATAL,
        ABORT,
        RETURN
    }

    private final Supervisor supervisor;
    private final int rank;
    private Policy policy;

    public ErrorHandler(Supervisor supervisor, int rank, Policy policy) {
        this.supervisor = supervisor;
        this.rank = rank;
        this.policy = policy;
    }

    /** A separate handler for another object of the same rank. */
    public ErrorHandler with(Policy initial) {
        return new ErrorHandler(supervisor, rank, initial);
    }

    public Policy policy() {
        return policy;
    }

    public void setPolicy(Policy policy) {
        this.policy = policy;
    }

    /** Ends the job, or returns the error for the caller to throw. */
    public MpiError handle(MpiError error) {
        if (policy != Policy.RETURN) {
            throw abort(error.errorClass().code(), String.valueOf(error.getMessage()));
        }
        return error;
    }

    /** Treats a code that the program gives as an error. If errors return, so does this. */
    public void call(int code) {
        if (policy != Policy.RETURN) {
            throw abort(code, "the program called the error handler with code " + code);
        }
    }

    /** Ends the job, whatever the policy. Never returns; write {@code throw} before it. */
    public Error abort(int status, String reason) {
        return supervisor.abort(status, "rank " + rank + ": " + reason + ", in " + CallSite.here());
    }
}
