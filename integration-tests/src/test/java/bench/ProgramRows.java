package bench;

import static bench.Commands.PESSIMIST;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** What protection, with its images, costs whole programs that run for about a minute on two cores. */
final class ProgramRows {
    private static final int RANKS = Math.max(2, Runtime.getRuntime().availableProcessors());

    private ProgramRows() {}

    static void print() {
        Table table = new Table(
                "Whole programs, " + RANKS + " ranks",
                "Program",
                "No protocol, s",
                "`pessimist`, s",
                "Ratio",
                "Its range",
                "Processor time: no protocol, s",
                "ratio");
        row(table, "Conjugate gradient", "bench.ConjugateGradient 3000 %d", 400, 1.03);
        row(table, "`Jacobi`", "programs.Jacobi 1500 %d", 8000, 1.03);
        row(table, "`TaskFarm`", "programs.TaskFarm %d", 1500, 1.03);
        row(table, "`Orchard`", "programs.Orchard %d 1000", 3000, 1.03);
        row(table, "Sample sort", "bench.SampleSort 2000000 %d", 70, 1.1);
        row(table, "Transpose", "bench.Transpose 2048 %d", 400, 1.1);
    }

    private static void row(Table table, String label, String command, int trialSteps, double target) {
        String program = forAMinute(command, trialSteps);
        double[] wall = new double[2];
        double[] cpu = new double[2];
        DoubleSummaryStatistics ratios = new DoubleSummaryStatistics();
        for (int turn = 0; turn < Alternation.LONG_TURNS; turn++) {
            List<List<String>> rivals =
                    Arrays.asList(Commands.vmpi(RANKS, "", program), Commands.vmpi(RANKS, PESSIMIST, program));
            // They take turns to start first, since that one gets other memory.
            Collections.rotate(rivals, turn);
            List<Interleaving.Times> times = new ArrayList<>(Interleaving.run(rivals));
            Collections.rotate(times, -turn);
            for (int i = 0; i < 2; i++) {
                wall[i] += times.get(i).wallSeconds() / Alternation.LONG_TURNS;
                cpu[i] += times.get(i).cpuSeconds() / Alternation.LONG_TURNS;
            }
            ratios.accept(times.get(1).wallSeconds() / times.get(0).wallSeconds());
        }
        table.row(
                label,
                wall[0],
                wall[1],
                Table.atMost(wall[1] / wall[0], target),
                Table.times(ratios.getMin()) + " to " + Table.times(ratios.getMax()),
                cpu[0],
                Table.times(cpu[1] / cpu[0]));
    }

    /** Fills in as many steps as take this machine a minute with no protocol. */
    private static String forAMinute(String command, int trialSteps) {
        double seconds = secondsFor(command, trialSteps) - secondsFor(command, trialSteps / 8);
        return command.formatted(Math.round(60 * (trialSteps - trialSteps / 8.0) / seconds));
    }

    private static double secondsFor(String command, int steps) {
        return Interleaving.run(List.of(Commands.vmpi(RANKS, "", command.formatted(steps))))
                .get(0)
                .wallSeconds();
    }
}
