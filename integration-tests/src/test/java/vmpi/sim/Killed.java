package vmpi.sim;

/** Unwinds a process that has died. Every later step throws it again, so a finally block can change nothing. */
final class Killed extends Error {
    private static final long serialVersionUID = 1;

    Killed() {
        super(null, null, false, false);
    }
}
