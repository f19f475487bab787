package vmpi.node;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A rank that goes on from a checkpoint starts in the interpreter, whose frames are several times as large as compiled ones. A
 * recursion that its predecessor had room for would overflow a stack of the same size.
 */
final class StackSize {
    private static final int FACTOR = 8;
    private static final long USUAL_KIB = 1 << 10;

    /** The JVM takes no more. */
    private static final long MOST_KIB = 1 << 20;

    private static final Pattern SIZE = Pattern.compile("-Xss(\\d{1,10})([kKmMgG]?)\\b");

    /** Another way to set it, and files that may. */
    private static final Pattern UNSEEN = Pattern.compile("-XX:(ThreadStackSize|Flags=|VMOptionsFile)|(^|\\s)@");

    private StackSize() {}

    /** The option for a rank's later processes; empty if the size that these options of the user's ask for is not known. */
    static Optional<String> ofReplacement(List<String> options) {
        String all = String.join(" ", options);
        long kib = USUAL_KIB;
        for (Matcher size = SIZE.matcher(all); size.find(); ) {
            int unit = List.of("", "k", "m", "g").indexOf(size.group(2).toLowerCase(Locale.ROOT));
            kib = Math.max(kib, (Long.parseLong(size.group(1)) << (10 * unit)) >> 10);
        }
        return UNSEEN.matcher(all).find()
                ? Optional.empty()
                : Optional.of("-Xss" + Math.min(MOST_KIB, FACTOR * kib) + "k");
    }
}
