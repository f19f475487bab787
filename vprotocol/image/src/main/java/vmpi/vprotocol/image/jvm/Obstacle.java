package vmpi.vprotocol.image.jvm;

/** Something that no image can hold just now. The message is a clause, such as "a socket is open". */
public final class Obstacle extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Obstacle(String what) {
        super(what, null, false, false);
    }

    /** For a failure of the code that inspects the program, which must never reach the program. */
    public static Obstacle of(Throwable thrown) {
        return thrown instanceof Obstacle obstacle ? obstacle : new Obstacle("vmpi cannot inspect it (" + thrown + ")");
    }

    public static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Obstacle(otherwise);
        }
    }
}
