package bench;

import static bench.Commands.PESSIMIST;

import java.util.List;
import java.util.Map;

/** Whole jobs: how long starting, restarting and replaying take. */
final class JobRows {
    private static final String REPLAY = "took ([\\d.]+) s";
    private static final String SECONDS = "seconds";

    private JobRows() {}

    static void recovery() {
        List<Double> best = bestSeconds(
                List.of(
                        Commands.openMpi(4, "", 0),
                        Commands.vmpi(4, "", "bench.Pt2pt 0"),
                        Commands.vmpi(4, PESSIMIST, "bench.Pt2pt 0")),
                Alternation.TURNS);
        double c = best.get(0);
        double restart = Alternation.best(
                        List.of(Commands.vmpi(4, PESSIMIST + " --chaos rank=1,call=20", "programs.Jacobi 100 20")),
                        Alternation.TURNS,
                        run -> Map.of(SECONDS, run.told(Run.SINCE_DEATH).sum()))
                .get(0)
                .get(SECONDS);
        Table table = new Table("Starting and restarting, four ranks", "Measure", "Seconds", "against C");
        table.row("Start and end, C", c, "");
        table.row("Start and end, vmpi", best.get(1), Table.atMost(best.get(1) / c, 1.3));
        table.row("Start and end, `pessimist`", best.get(2), Table.atMost(best.get(2) / c, 1.7));
        table.row("From a kill until the replacement has replayed 20 calls", restart, Table.atMost(restart / c, 2));

        table = new Table("Replay", "Run", "Original, s", "Replay with its JVM's start, s", "Speed", "Bare loop");
        replay(table, "8 B ping-pong, two ranks", 2, "bench.Footprint pingpong 15000000", 29_999_000);
        replay(table, "`Jacobi` on a tiny plate, four ranks", 4, "programs.Jacobi 16 400000", 1_199_000);

        table = new Table("What a replay reads", "Ranks", "Bytes in a message", "Received, MB", "Read, MB", "Ratio");
        reads(table, 5, 512, 40_000);
        reads(table, 64, 512, 20_000);
    }

    /** What a process reads to start is found from a run with no kill. */
    private static void reads(Table table, int ranks, int bytes, int rounds) {
        String program = "programs.Fan " + bytes + " " + rounds;
        String kill = " --chaos rank=" + (ranks - 1) + ",call=" + rounds;
        String whole = PESSIMIST + " -Dmpi.checkpoint.images=false -Dmpi.vprotocol.max.size=2g";
        Map<String, Double> unharmed =
                Run.of(Commands.vmpi(ranks, whole, program)).figures();
        double read =
                Run.of(Commands.vmpi(ranks, whole + kill, program)).figures().get("read") - unharmed.get("read");
        double received = unharmed.get("received");
        table.row("" + ranks, "" + bytes, received / 1e6, read / 1e6, Table.atMost(read / received, 1.2));
    }

    private static void replay(Table table, String label, int ranks, String program, long nearlyLastCall) {
        Map<String, Double> best = Alternation.best(
                        List.of(Commands.vmpi(ranks, PESSIMIST + " --chaos rank=1,call=" + nearlyLastCall, program)),
                        Alternation.LONG_TURNS,
                        run -> Map.of(
                                "original",
                                run.seconds() - run.told(Run.SINCE_DEATH).sum(),
                                "replay",
                                run.told(REPLAY).max().orElseThrow()))
                .get(0);
        double original = best.get("original");
        double bare = Run.of(Commands.java("bench.BareReplay " + nearlyLastCall))
                .figures()
                .get(SECONDS);
        table.row(
                label,
                original,
                best.get("replay"),
                Table.atLeast(original / best.get("replay"), 3),
                Table.times(original / bare));
    }

    private static List<Double> bestSeconds(List<List<String>> rivals, int turns) {
        return Alternation.best(rivals, turns, run -> Map.of(SECONDS, run.seconds())).stream()
                .map(best -> best.get(SECONDS))
                .toList();
    }
}
