package vmpi.sim;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A job's standard output, as a user reads it who strikes out what is said to be withdrawn. Lines are tagged, and each is a
 * number, a blank, some text and a full stop.
 */
final class Screen {
    private static final Pattern PART = Pattern.compile("\\[1,(\\d+)]<stdout>:|([\\w .\\n]+?)(?=\\[|vmpi:|\\z)"
            + "|vmpi: withdrawn: rank (\\d+)'s lines (\\d+) to (\\d+)(, but for the start of the first)?\\..*\\n");

    private final String text;
    private final Map<Integer, StringBuilder> byRank = new HashMap<>();

    /**
     * @param remarks what has been written beside the ranks' lines, and must all be there
     * @param exact whether all went into files that could be cut
     * @param prompts whether a line may have been shown in two parts
     */
    Screen(String all, List<String> remarks, boolean exact, boolean prompts) {
        this.text = all;
        StringBuilder rest = new StringBuilder(all);
        for (String remark : remarks) {
            int at = rest.indexOf(remark);
            require(at >= 0, "has lost " + remark);
            rest.delete(at, at + remark.length());
        }
        require(!exact || rest.indexOf("withdrawn") < 0, "could have been cut");
        require(
                !exact || prompts || rest.toString().lines().allMatch(line -> line.matches("\\S+:\\d+ \\w+\\.")),
                "has a torn line");
        read(rest.toString());
    }

    void check(int rank, History history) {
        String printed = history.entries().stream()
                .filter(Entry.Printed.class::isInstance)
                .map(entry -> ((Entry.Printed) entry).line() + ".")
                .collect(Collectors.joining());
        require(printed.contentEquals(of(rank)), "is not what rank " + rank + " has printed, which is " + printed);
    }

    private void read(String lines) {
        Matcher part = PART.matcher(lines);
        StringBuilder author = new StringBuilder();
        for (int at = 0; at < lines.length(); at = part.end()) {
            require(part.region(at, lines.length()).lookingAt(), "is garbled at " + lines.substring(at));
            if (part.group(1) != null) {
                author = of(Integer.parseInt(part.group(1)));
            } else if (part.group(3) != null) {
                strikeOut(of(Integer.parseInt(part.group(3))), Integer.parseInt(part.group(4)), part.group(6) != null);
            } else {
                author.append(part.group().replace("\n", ""));
            }
        }
    }

    /** Lines are found by their numbers, since those before them, or the end of one, may have been cut since. */
    private void strikeOut(StringBuilder lines, int first, boolean keepsStart) {
        Matcher start = Pattern.compile("(?<=^|[. ])" + (first - 1) + " ").matcher(lines);
        // After a kill, the same lines may be withdrawn twice.
        if (start.find()) {
            lines.setLength(keepsStart ? start.end() : start.start());
        }
    }

    private StringBuilder of(int rank) {
        return byRank.computeIfAbsent(rank, key -> new StringBuilder());
    }

    private void require(boolean holds, String fault) {
        if (!holds) {
            throw new AssertionError("standard output " + fault + "\n" + text);
        }
    }
}
