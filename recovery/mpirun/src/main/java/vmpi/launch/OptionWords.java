package vmpi.launch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import vmpi.coordinator.Chaos;
import vmpi.mca.ConfigurationException;

/**
 * Brings the options before a program into the one spelling that picocli knows. A long option takes one dash or two, and
 * only whole words count, so that {@code -hosts} is not {@code -h} and {@code -xml} is not {@code -x ml}.
 */
final class OptionWords {
    private static final Pattern ATTACHED_COUNT = Pattern.compile("-(?:n|np|c)(\\d+)");
    private static final Pattern SWITCHES = Pattern.compile("-[qvd]{2,}");

    private final CommandSpec known;
    private final Consumer<String> notes;
    private final Deque<String> words;
    private final List<String> spelt = new ArrayList<>();

    private OptionWords(List<String> words, CommandSpec known, Consumer<String> notes) {
        this.words = new ArrayDeque<>(words);
        this.known = known;
        this.notes = notes;
    }

    /** The options, then {@code --}, then the rest. Throws {@link ConfigurationException} at one that cannot be had. */
    static List<String> spell(List<String> words, CommandSpec known, Consumer<String> notes) {
        return new OptionWords(words, known, notes).spell();
    }

    /** How many of the following words belong to an option; empty if {@code mpirun} does not know it. */
    static OptionalInt valuesOf(String word, @Nullable String next, CommandSpec known) {
        String name = nameOf(word);
        OptionSpec own = find(name, known);
        int values;
        if (word.startsWith("-D")) {
            return OptionalInt.of(word.equals("-D") ? 1 : 0);
        } else if (own != null) {
            values = name.equals("chaos") && next != null && Chaos.isSpecification(next)
                    ? 1
                    : own.arity().min();
        } else {
            values = OpenMpiOptions.find(name).map(OpenMpiOptions.Rule::values).orElse(-1);
        }
        return values < 0 ? OptionalInt.empty() : OptionalInt.of(Math.max(0, word.contains("=") ? values - 1 : values));
    }

    private List<String> spell() {
        while (!words.isEmpty() && words.element().startsWith("-")) {
            String word = words.remove();
            if (word.equals("--")) {
                break;
            }
            take(word);
        }
        spelt.add("--");
        spelt.addAll(words);
        return spelt;
    }

    private void take(String word) {
        OptionalInt count = valuesOf(word, words.peek(), known);
        if (count.isEmpty()) {
            takeAbbreviated(word);
            return;
        }
        List<String> values = new ArrayList<>();
        if (word.startsWith("-D") ? word.length() > 2 : word.contains("=")) {
            values.add(word.substring(word.startsWith("-D") ? 2 : word.indexOf('=') + 1));
        }
        for (int left = count.getAsInt(); left > 0; left--) {
            if (words.isEmpty()) {
                throw new ConfigurationException(word + " takes "
                        + (count.getAsInt() == 1 ? "a value" : "a name and a value") + ". See mpirun --help.");
            }
            values.add(words.remove());
        }
        OptionSpec own = find(word.startsWith("-D") ? "D" : nameOf(word), known);
        if (own == null) {
            new ArrayDeque<>(OpenMpiOptions.find(nameOf(word)).orElseThrow().apply(word, values, notes))
                    .descendingIterator()
                    .forEachRemaining(words::addFirst);
        } else if (own.arity().max() == 0 && values.size() == 1) {
            spelt.add(own.longestName() + "=" + values.get(0));
        } else {
            spelt.add(own.longestName());
            spelt.addAll(values);
        }
    }

    private void takeAbbreviated(String word) {
        Matcher count = ATTACHED_COUNT.matcher(word);
        if (count.matches()) {
            spelt.addAll(List.of("-np", count.group(1)));
        } else if (SWITCHES.matcher(word).matches()) {
            word.substring(1).chars().forEach(letter -> take("-" + (char) letter));
        } else {
            List<String> all = new ArrayList<>(known.optionsMap().keySet());
            OpenMpiOptions.names().forEach(name -> all.add("--" + name));
            throw new ConfigurationException("unknown option " + word + "."
                    + JobSettings.suggestion("--" + nameOf(word), all) + " See mpirun --help.");
        }
    }

    private static String nameOf(String word) {
        int end = word.indexOf('=');
        return word.substring(word.startsWith("--") ? 2 : 1, end < 0 ? word.length() : end);
    }

    private static @Nullable OptionSpec find(String name, CommandSpec known) {
        return known.optionsMap().getOrDefault("--" + name, known.optionsMap().get("-" + name));
    }
}
