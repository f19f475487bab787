package vmpi.place;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The parts of a host to which ranks are mapped and bound, from the smallest on. */
public enum Unit {
    HWTHREAD,
    CORE,
    L1CACHE,
    L2CACHE,
    L3CACHE,
    NUMA,
    SOCKET,
    BOARD;

    /** Every name that users may type, as a regular expression. */
    static final String NAMES = "hwthread|core|l[123]cache|numa|socket|package|board";

    /** Empty if the word, which is in lower case, names no part. */
    public static Optional<Unit> named(String word) {
        String own = word.equals("package") ? "socket" : word;
        return Arrays.stream(values())
                .filter(unit -> unit.toString().equals(own))
                .findFirst();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
