package vmpi.vprotocol.capture.hooks;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The things that a replay cannot repeat, and where this process first used each: the likely causes of a divergence. */
public enum Unreplayed {
    CLOCK("a clock or another reading that only -Dmpi.vprotocol=pessimist replays"),
    RANDOM("unseeded random numbers, which only -Dmpi.vprotocol=pessimist replays"),
    SOCKET("a socket"),
    CHILD_PROCESS("a child process"),
    NATIVE_CODE("native code"),
    MAPPING("a mapped file"),
    DEVICE("a random device"),
    ENVIRONMENT("an environment variable"),
    /** A replay repeats it, but no image holds it. */
    JDK_SETTING("a setting or registry of the JDK's"),
    THREADS("other threads, which may have raced for shared state");

    private static final Unreplayed[] ALL = values();
    private static final @Nullable String[] PLACES = new String[ALL.length];

    private final String description;

    Unreplayed(String description) {
        this.description = description;
    }

    /** Comes before each call that uses the thing with this ordinal. */
    public static void note(int ordinal, String method) {
        if (PLACES[ordinal] == null) {
            PLACES[ordinal] = method;
        }
    }

    /** The method that first used it, if any has. */
    @SuppressWarnings("EnumOrdinal")
    public Optional<String> place() {
        return Optional.ofNullable(PLACES[ordinal()]);
    }

    /** In words, each with its place. */
    @SuppressWarnings("EnumOrdinal")
    public static List<String> seen() {
        return Arrays.stream(ALL)
                .filter(thing -> thing != JDK_SETTING && PLACES[thing.ordinal()] != null)
                .map(thing -> thing.description + " (in " + PLACES[thing.ordinal()] + ")")
                .toList();
    }
}
