package bench;

import static bench.Commands.PESSIMIST;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What protection costs a program that reads and writes plain files. */
final class FileRows {
    private static final String INPUT = "input.dat";
    private static final String OUTPUT = "output.dat";
    private static final String LOGS = "file-logs";

    private FileRows() {}

    static void print() {
        Table table =
                new Table("Plain files", "Work", "No protocol, s", "`pessimist`, s", "Ratio", "Logs, % of the file");
        try {
            FileWork.write(INPUT, new byte[1 << 20]);
            for (int kib : List.of(8, 1024)) {
                row(table, "reading 1 GiB, " + kib + " KiB a call", "read " + INPUT + " " + (kib << 10), 1.15);
            }
            Files.delete(Path.of(INPUT));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (int kib : List.of(8, 1024)) {
            row(table, "writing 1 GiB, " + kib + " KiB a call", "write " + OUTPUT + " " + (kib << 10), 1.15);
        }
        row(table, "appending 1,000,000 lines, each flushed", "append " + OUTPUT + " 0", 1.5);
        row(table, "appending 250,000 lines, opening for each", "reopen " + OUTPUT + " 0", 1.5);
    }

    private static void row(Table table, String label, String arguments, double target) {
        String program = "bench.FileWork " + arguments;
        List<List<String>> rivals = List.of(
                Commands.vmpi(1, "", program), Commands.vmpi(1, PESSIMIST + " -Dmpi.vprotocol.dir=" + LOGS, program));
        long[] logBytes = {0};
        List<Map<String, Double>> best = Alternation.best(rivals, Alternation.TURNS, run -> {
            logBytes[0] = Math.max(logBytes[0], measureAndRemove());
            return run.figures();
        });
        double plain = best.get(0).get("seconds");
        double logged = best.get(1).get("seconds");
        double percent = 100.0 * logBytes[0] / FileWork.BYTES;
        String logs = String.format(Locale.ROOT, "%.2f (under 1%s)", percent, percent < 1 ? "" : ": **missed**");
        table.row(label, plain, logged, Table.atMost(logged / plain, target), arguments.endsWith(" 0") ? "" : logs);
    }

    /** Returns the size of the job's whole folder. Its segments are sparse files, which only {@code du} sees through. */
    private static long measureAndRemove() {
        String script = "mkdir -p " + LOGS + "; du -sk " + LOGS + "; rm -rf " + LOGS + " " + OUTPUT;
        String out = Run.of(List.of("sh", "-c", script)).out();
        return Long.parseLong(out.substring(0, out.indexOf('\t'))) << 10;
    }
}
