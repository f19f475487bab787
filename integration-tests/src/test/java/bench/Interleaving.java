package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Runs rivals side by side, but lets only one run at a time, for a quarter of a second. So all meet the same machine, whose
 * speed drifts by far more than the difference between them.
 */
final class Interleaving {
    private static final long SLICE_MS = 250;

    /** A rival's own slices together, and the processor time of all its processes. */
    record Times(double wallSeconds, double cpuSeconds) {}

    private static final class Rival {
        private final List<String> command;
        private final Path errors;
        private final Path times;
        private Process process;
        private long wallNs;

        Rival(List<String> command, int index) {
            this.command = command;
            this.errors = Path.of("rival-" + index + ".err");
            this.times = Path.of("rival-" + index + ".times");
        }

        boolean hasEnded() {
            return process != null && !process.isAlive();
        }

        void runSlice() throws IOException, InterruptedException {
            long start = System.nanoTime();
            if (process == null) {
                List<String> timed = new ArrayList<>(List.of("sh", "-c", "\"$@\" && times >\"$0\"", times.toString()));
                timed.addAll(command);
                process = new ProcessBuilder(timed)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectError(errors.toFile())
                        .start();
            } else {
                start = signal("-CONT");
            }
            wallNs += (process.waitFor(SLICE_MS, TimeUnit.MILLISECONDS) ? System.nanoTime() : signal("-STOP")) - start;
        }

        Times result() throws IOException {
            String said = Files.readString(errors);
            if (process.exitValue() != 0
                    || said.contains("without protection")
                    || said.contains("cannot save")
                    || said.contains("recovered")) {
                throw new IllegalStateException(String.join(" ", command) + " has failed:\n" + said);
            }
            double cpu = Pattern.compile("(\\d+)m([\\d.]+)s")
                    .matcher(Files.readString(times))
                    .results()
                    .mapToDouble(time -> 60 * Double.parseDouble(time.group(1)) + Double.parseDouble(time.group(2)))
                    .sum();
            return new Times(wallNs / 1e9, cpu);
        }

        /** Returns when it was sent. */
        private long signal(String name) throws IOException, InterruptedException {
            List<String> kill = new ArrayList<>(List.of("sh", "-c", "kill \"$@\" 2>/dev/null", "sh", name));
            process.descendants().forEach(each -> kill.add(String.valueOf(each.pid())));
            new ProcessBuilder(kill).start().waitFor();
            return System.nanoTime();
        }
    }

    private Interleaving() {}

    static List<Times> run(List<List<String>> commands) {
        List<Rival> rivals = IntStream.range(0, commands.size())
                .mapToObj(i -> new Rival(commands.get(i), i))
                .toList();
        try {
            while (!rivals.stream().allMatch(Rival::hasEnded)) {
                for (Rival rival : rivals) {
                    if (!rival.hasEnded()) rival.runSlice();
                }
            }
            List<Times> times = new ArrayList<>();
            for (Rival rival : rivals) times.add(rival.result());
            return times;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
