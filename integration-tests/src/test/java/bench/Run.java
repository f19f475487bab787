package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** A command that has run to a good end. */
record Run(String out, String err, double seconds) {
    static final String SINCE_DEATH = "\\(([\\d.]+) s since it died";

    private static final long WATCH_MS = 20;

    /** Runs it in the current folder, and calls {@code watcher} now and then meanwhile. */
    static Run of(List<String> command, Consumer<Process> watcher) {
        try {
            Path out = Path.of("run.out");
            Path err = Path.of("run.err");
            long start = System.nanoTime();
            Process process = new ProcessBuilder(command)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            while (!process.waitFor(WATCH_MS, TimeUnit.MILLISECONDS)) {
                watcher.accept(process);
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            Run run = new Run(Files.readString(out, UTF_8), Files.readString(err, UTF_8), seconds);
            if (process.exitValue() != 0 || run.err.contains("without protection") || run.err.contains("whole job")) {
                throw new IllegalStateException(String.join(" ", command) + " has failed:\n" + run.err);
            }
            return run;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static Run of(List<String> command) {
        return of(command, process -> {});
    }

    /** The "name value" lines of its output. */
    Map<String, Double> figures() {
        Map<String, Double> figures = new LinkedHashMap<>();
        out.lines().map(line -> line.split(" ")).forEach(words -> figures.put(words[0], Double.valueOf(words[1])));
        return figures;
    }

    /** The number in each of {@code mpirun}'s messages that matches. */
    DoubleStream told(String pattern) {
        return Pattern.compile(pattern).matcher(err).results().mapToDouble(found -> Double.parseDouble(found.group(1)));
    }
}
