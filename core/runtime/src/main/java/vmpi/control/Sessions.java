package vmpi.control;

/** This process's one session. */
public final class Sessions {
    private static final Session SESSION = new SoloSession();

    private Sessions() {}

    public static Session current() {
        return SESSION;
    }
}
