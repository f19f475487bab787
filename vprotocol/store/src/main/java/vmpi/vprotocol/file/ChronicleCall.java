package vmpi.vprotocol.file;

import vmpi.memory.OwnWork;

/**
 * Borrows a thread of the program for calls into Chronicle, which gives up on a thread that has been interrupted, and
 * which reads files and draws random numbers that are not the program's.
 */
final class ChronicleCall {
    private OwnWork.Mode before = OwnWork.Mode.PROGRAM;
    private boolean interrupted;

    /** Must be followed by {@link #end}, in a {@code finally} block. */
    void begin() {
        before = OwnWork.begin();
        interrupted = Thread.interrupted();
    }

    void end() {
        OwnWork.end(before);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
