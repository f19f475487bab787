package vmpi.request;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.ErrorHandler;
import vmpi.pml.Envelope;
import vmpi.pml.PmlRequest;

/**
 * A request as the program holds it. While it is active it waits either for a request of the PML, or for a background
 * task to {@linkplain #finish finish} it. This base class is of the second kind.
 */
public class Transfer {
    private final Transfers all;
    private final ErrorHandler handler;
    private final Outcome outcome = new Outcome();
    private @Nullable PmlRequest pending;
    private @Nullable MpiError failure;
    private boolean active;
    private boolean finished;
    private boolean freed;

    public Transfer(Transfers all, ErrorHandler handler) {
        this.all = all;
        this.handler = handler;
    }

    /** Makes the request active. With no {@code request}, {@link #finish} ends it. */
    public final Transfer begin(@Nullable PmlRequest request) {
        pending = request;
        failure = null;
        active = true;
        finished = false;
        outcome.setEmpty();
        all.countActive(1);
        return this;
    }

    /** Marks the work as done, with an error or without. The program learns of it from a wait or a test. */
    public final Transfer finish(@Nullable MpiError error) {
        failure = error;
        finished = true;
        return this;
    }

    /** Valid once a wait or a test has reported this request. */
    public final Outcome outcome() {
        return outcome;
    }

    public final ErrorHandler handler() {
        return handler;
    }

    public final boolean isNull() {
        return freed;
    }

    public final boolean isActive() {
        return active;
    }

    /** Starts a persistent request. */
    public void start() {
        throw ErrorClass.REQUEST.error("the request is not persistent");
    }

    /** Withdraws a receive or a send that has not matched, as far as the PML can. Anything else completes as usual. */
    public final void cancel() {
        if (freed) {
            throw ErrorClass.REQUEST.error("the request is null: it has completed or been freed");
        }
        if (active && !finished && pending != null) {
            all.pml().cancel(pending);
        }
    }

    /** Gives the request up. What it was doing goes on. */
    public final void free() {
        if (!freed) {
            freed = true;
            deactivate();
            dispose();
        }
    }

    /** Returns this null request for reuse. The caller must hold the only reference to it. */
    public void recycle() {}

    /** Makes a null request usable again. */
    protected final void revive() {
        freed = false;
    }

    /** Whether it has been {@linkplain #finish finished} since it began. */
    protected final boolean isWorkDone() {
        return finished;
    }

    protected boolean isPersistent() {
        return false;
    }

    /** Fills the outcome from the PML's, and returns the error that it amounts to, if any. */
    protected @Nullable MpiError interpret(Envelope envelope) {
        return null;
    }

    /** Frees what the PML holds for this request. */
    protected void dispose() {
        if (pending != null) {
            all.pml().free(pending);
            pending = null;
        }
    }

    /** The PML's request, if this one still waits for it. */
    final @Nullable PmlRequest awaited() {
        return active && !finished ? pending : null;
    }

    final boolean isFinished() {
        return active && finished;
    }

    final boolean isPending() {
        return active && !finished;
    }

    /** The PML has reported {@link #awaited} complete. */
    final void arrive() {
        if (active && !finished) {
            finish(interpret(requireNonNull(pending).envelope()));
        }
    }

    /** The program has been told that the request is complete. Returns its error, if any. */
    final @Nullable MpiError retire() {
        deactivate();
        if (!isPersistent()) {
            free();
        }
        return failure;
    }

    /** Retires the request if it is active, and throws its error. */
    final void report() {
        MpiError error = active ? retire() : null;
        if (error != null) {
            throw handler.handle(error);
        }
    }

    private void deactivate() {
        if (active) {
            active = false;
            all.countActive(-1);
        }
    }
}
