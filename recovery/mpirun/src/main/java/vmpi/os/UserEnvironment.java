package vmpi.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The variables as the user has set them. {@code mpirun} and the daemons start without the JVM options that are meant for
 * the ranks, and in UTF-8 if the locale is ASCII, in which a JVM cannot name other files. The shell that starts them puts
 * each such variable aside: {@code VMPI_ASIDE_NAME} is {@code =} and its value, or empty if it was not set.
 */
public final class UserEnvironment {
    /** Does so for a daemon, and then runs its arguments. {@code bin/common.sh} does the same for the commands. */
    public static final String SET_ASIDE =
            "aside() { eval \"export VMPI_ASIDE_$1=\\\"\\${$1+=\\$$1}\\\"\"; unset \"$1\"; }; "
                    + "aside JAVA_TOOL_OPTIONS; aside JDK_JAVA_OPTIONS; aside _JAVA_OPTIONS; "
                    + "case $(locale charmap 2>/dev/null) in ANSI_X3.4-1968|US-ASCII) aside LC_ALL; export LC_ALL=C.UTF-8;; esac; exec \"$@\"";

    private static final String ASIDE = "VMPI_ASIDE_";

    private UserEnvironment() {}

    /** All of them, as {@link RawText}. */
    public static Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>(RawText.environment());
        restore(variables);
        return variables;
    }

    /** Puts them back in the environment of a process that is about to start. */
    public static void restore(Map<String, String> environment) {
        for (String key : List.copyOf(environment.keySet())) {
            if (key.startsWith(ASIDE)) {
                String kept = requireNonNull(environment.remove(key));
                environment.compute(
                        key.substring(ASIDE.length()), (name, ours) -> kept.isEmpty() ? null : kept.substring(1));
            }
        }
    }

    /** Whether a JVM that the user starts here reads arguments and file names as UTF-8. */
    public static boolean isUtf8() {
        return !isAscii() && RawText.NATIVE.equals(UTF_8);
    }

    public static boolean isAscii() {
        return System.getenv(ASIDE + "LC_ALL") != null;
    }
}
