package bench;

import static bench.Commands.PESSIMIST;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What images cost, and what they keep flat. */
final class ImageRows {
    private static final String ALWAYS = PESSIMIST + " -Dmpi.checkpoint.interval=0";
    private static final double LONG_RUN_S = 190;

    private ImageRows() {}

    static void print() {
        saves();
        hotLoop();
        Table table = new Table(
                "An unchanged program, with a quota of 64 MiB",
                "Job",
                "Sent, MiB",
                "Peak disk use of a rank, MiB",
                "Kill to caught up, s");
        for (int rounds : List.of(4000, 40_000)) {
            CheckpointRows.job(
                    table,
                    "a ring of 64 KiB messages, " + rounds + " rounds",
                    " -Dmpi.vprotocol.max.size=64m --chaos rank=1,call=" + (3 * rounds - 500),
                    "programs.images.Torrent 65536 " + rounds,
                    4L * 65536 * rounds);
        }
    }

    private static void saves() {
        Table table = new Table("Saving an image", "Heap", "Save, s", "Against", "That, s", "Ratio");
        // In a named folder a save waits for the disk, as its rival does.
        Map<String, Double> array = save("-Xmx1200m -XX:+UseG1GC -Dmpi.vprotocol.dir=images", "bytes " + (1 << 30));
        Run.of(List.of("rm", "-r", "images"));
        compare(
                table,
                "1 GiB in an array, in a heap of 1200 MiB",
                array.get("save_s"),
                "a plain write and force",
                array.get("rival_s"),
                1.3);
        Map<String, Double> objects = save("-Xmx8g", "objects 10000000 serialize");
        double tenMillion = objects.get("save_s");
        compare(table, "10⁷ small objects", tenMillion, "Java serialisation", objects.get("rival_s"), 1);
        compare(
                table,
                "10⁸ small objects",
                save("-Xmx8g", "objects 100000000").get("save_s"),
                "ten times 10⁷",
                10 * tenMillion,
                1.2);
        table.row("a chain of 10⁶ links", save("", "links 1000000").get("save_s"), "", "", "");
        Map<String, Double> small = save("", "bytes 50000");
        table.row(
                "a small program, warm",
                small.get("save_s"),
                "a bare write of 50 kB",
                small.get("rival_s"),
                small.get("save_s") <= 0.02 ? "within 20 ms" : "over 20 ms: **missed**");
    }

    private static void hotLoop() {
        String program = "bench.HotLoop 600 1";
        List<Map<String, Double>> best = Alternation.best(
                List.of(
                        Commands.vmpi(1, "", program),
                        Commands.vmpi(1, PESSIMIST + " -Dmpi.checkpoint.interval=1s", program),
                        Commands.vmpi(1, PESSIMIST + " -Dmpi.checkpoint.interval=1s --chaos rank=0,saves=1", program)),
                Alternation.LONG_TURNS,
                Run::figures);
        double plain = best.get(0).get("step_s");
        String longRun = "bench.HotLoop " + (int) (LONG_RUN_S / plain) + " 256";
        double share = Run.of(Commands.vmpi(1, PESSIMIST, longRun)).figures().get("share");
        new Table(
                        "A hot loop, against no protection",
                        "Before any restore",
                        "After one",
                        "Time spent saving 256 MiB at the default interval")
                .row(
                        Table.atMost(Math.round(100 * best.get(1).get("step_s") / plain) / 100.0, 1.0),
                        Table.atMost(best.get(2).get("step_s") / plain, 1.1),
                        String.format(
                                Locale.ROOT, "%.2f%% (under 2%%%s)", 100 * share, share < 0.02 ? "" : ": **missed**"));
    }

    private static Map<String, Double> save(String jvmOptions, String arguments) {
        return Run.of(Commands.vmpi(1, ALWAYS, jvmOptions + " bench.SaveHeap " + arguments))
                .figures();
    }

    private static void compare(Table table, String heap, double save, String rival, double other, double target) {
        table.row(heap, save, rival, other, Table.atMost(save / other, target));
    }
}
