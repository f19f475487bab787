package vmpi.vprotocol.copy;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A part of a rank's payload log, in its copy: the journal's bytes between two entries, in the blob {@code sent-FROM-TO}. The
 * copy has only those that its checkpoints need.
 */
record SentPiece(long from, long to) {
    private static final Pattern NAME = Pattern.compile("sent-(\\d{1,18})-(\\d{1,18})");

    /** Those among the names, by where they begin. */
    static List<SentPiece> among(Collection<String> names) {
        return names.stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> new SentPiece(Long.parseLong(name.group(1)), Long.parseLong(name.group(2))))
                .sorted(Comparator.comparingLong(SentPiece::from))
                .toList();
    }

    String name() {
        return "sent-" + from + "-" + to;
    }
}
