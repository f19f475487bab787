package bench;

import static bench.Commands.PESSIMIST;

import java.util.List;
import java.util.Map;

/** Whole jobs: what protection costs a program, and how long starting, restarting and replaying take. */
final class JobRows {
    private static final String REPLAY = "took ([\\d.]+) s";
    private static final String SECONDS = "seconds";

    private JobRows() {}

    static void programs() {
        Table table =
                new Table("Whole programs, four ranks", "Program", "vmpi, s", "`pessimist`, s", "Ratio", "Bare loop");
        program(table, "Conjugate gradient", "bench.ConjugateGradient 1500 900", 15);
        program(table, "`Jacobi`", "programs.Jacobi 1500 2800", 48);
        program(table, "`TaskFarm`", "programs.TaskFarm 2800", 0);
        String sort = "bench.SampleSort 2000000 22";
        List<Double> seconds = bestSeconds(
                List.of(Commands.vmpi(4, "", sort), Commands.vmpi(4, PESSIMIST, sort)), Alternation.LONG_TURNS);
        table.row("Sample sort", seconds.get(0), seconds.get(1), Table.times(seconds.get(1) / seconds.get(0)), "");
    }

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
        table.row("Start and end, vmpi", best.get(1), Table.atMost(best.get(1) / c, 2));
        table.row("Start and end, `pessimist`", best.get(2), Table.atMost(best.get(2) / c, 3));
        table.row("From a kill until the replacement has replayed 20 calls", restart, Table.atMost(restart / c, 2));

        table = new Table("Replay", "Run", "Original, s", "Replay with its JVM's start, s", "Speed", "Bare loop");
        replay(table, "8 B ping-pong, two ranks", 2, "bench.Footprint pingpong 15000000", 29_999_000);
        replay(table, "`Jacobi` on a tiny plate, four ranks", 4, "programs.Jacobi 16 400000", 1_199_000);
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

    private static void program(Table table, String label, String program, int loggedMibEach) {
        List<Double> seconds = bestSeconds(
                List.of(
                        Commands.vmpi(4, "", program),
                        Commands.vmpi(4, PESSIMIST, program),
                        Commands.vmpi(4, "", "bench.BareArchive " + loggedMibEach + " " + program)),
                Alternation.LONG_TURNS);
        double plain = seconds.get(0);
        table.row(
                label,
                plain,
                seconds.get(1),
                Table.atMost(seconds.get(1) / plain, 1.03),
                Table.times(seconds.get(2) / plain));
    }

    private static List<Double> bestSeconds(List<List<String>> rivals, int turns) {
        return Alternation.best(rivals, turns, run -> Map.of(SECONDS, run.seconds())).stream()
                .map(best -> best.get(SECONDS))
                .toList();
    }
}
