package vmpi.request;

import vmpi.pml.PmlRequest;

/** Work that goes on in the background, a step whenever the request that it waits for completes. */
public interface Task {
    /** What the task waits for now. It hands a spent request to {@link Engine#release}. */
    PmlRequest awaited();

    /** Takes the next step, without blocking, and returns whether there is more to wait for. */
    boolean advance();

    /** Whether a step may run code of the program's. */
    default boolean callsTheProgram() {
        return false;
    }
}
