package bench;

import static bench.Commands.PESSIMIST;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** What checkpoints cost, and what they keep flat. */
final class CheckpointRows {

    private static final double MIB = 1 << 20;

    private CheckpointRows() {}

    static void print() {
        Table table =
                new Table("Checkpoints", "Job", "Sent, MiB", "Peak disk use of a rank, MiB", "Kill to caught up, s");
        String regular = " -Dmpi.vprotocol.segment.size=4m";
        for (int steps : List.of(4000, 40_000)) {
            String chaos = " --chaos rank=1,call=" + (2 * steps - 500);
            job(
                    table,
                    "`Heat`, " + steps + " steps, saving every 500",
                    regular + chaos,
                    "Heat 512 " + steps + " 500",
                    6L * 4096 * steps);
        }
        String kills = " --chaos rank=0,call=300 --chaos rank=2,call=500 --chaos rank=3,call=900";
        job(
                table,
                "a ring of 1 MiB messages, a quota of 128 MiB, three kills",
                " -Dmpi.vprotocol.max.size=128m" + kills,
                "programs.Flood 1048576 384 save",
                (4L * 384) << 20);

        Map<String, Double> figures = Run.of(Commands.vmpi(1, PESSIMIST, "-Xmx1200m -XX:+UseG1GC bench.SaveArray"))
                .figures();
        double save = figures.get("save_s");
        double plain = figures.get("plain_s");
        new Table(
                        "Saving a 1 GiB array, in a heap of 1200 MiB",
                        "`Checkpoint.save()`, s",
                        "Plain write and force, s",
                        "Ratio")
                .row(save, plain, Table.atMost(save / plain, 1.3));
    }

    static void job(Table table, String label, String options, String program, long sentBytes) {
        String unharmed = Run.of(Commands.vmpi(4, "", program)).out();
        LongSummaryStatistics used = new LongSummaryStatistics();
        Run run = Run.of(Commands.vmpi(4, PESSIMIST + options, program), process -> used.accept(largestRankFolder()));
        if (!run.out().equals(unharmed)) {
            throw new IllegalStateException(program + " has printed something else under kills");
        }
        table.row(
                label,
                sentBytes / MIB,
                used.getMax() / MIB,
                run.told(Run.SINCE_DEATH).max().orElseThrow());
    }

    /** Log segments are sparse files, and only {@code du} knows how much of them is real. */
    private static long largestRankFolder() {
        try {
            Process du = new ProcessBuilder("sh", "-c", "du -sk vmpi-job-*/rank-*").start();
            try (BufferedReader lines = du.inputReader()) {
                return lines.lines()
                        .mapToLong(line -> Long.parseLong(line.substring(0, line.indexOf('\t'))) << 10)
                        .max()
                        .orElse(0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
