package vmpi.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import vmpi.mca.ConfigurationException;
import vmpi.place.TypedFile;

/** The file of {@code --app}, which has a line of options and a command for each program. */
final class AppFile {
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|[^\\s\"])+|\"");

    private AppFile() {}

    /** Its programs as a command line has them, with a colon between them. */
    static List<String> read(Path file) {
        List<String> words = new ArrayList<>();
        TypedFile.forEachLine(TypedFile.read(file, "appfile"), file.toString(), "options and a program", line -> {
            if (!line.startsWith("//")) {
                words.add(MpirunOptions.JOIN);
                words.addAll(words(line));
            }
        });
        if (words.isEmpty()) {
            throw new ConfigurationException("the appfile " + file + " names no program.");
        }
        return words.subList(1, words.size());
    }

    /** Double quotes hold a word together. */
    static List<String> words(String line) {
        List<String> words =
                WORD.matcher(line).results().map(MatchResult::group).toList();
        if (words.contains("\"")) {
            throw new IllegalArgumentException("a quote is not closed");
        }
        return words.stream().map(word -> word.replace("\"", "")).toList();
    }
}
