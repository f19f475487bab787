package vmpi.name;

/** Each process has one file in its host's shared memory. The host's daemon keeps it, and removes it when it is replaced. */
public final class SharedFileNames {
    private SharedFileNames() {}

    public static String of(int peer, int incarnation) {
        return "rank-" + peer + "-" + incarnation;
    }
}
