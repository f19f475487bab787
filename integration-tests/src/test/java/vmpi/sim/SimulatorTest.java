package vmpi.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulatorTest {
    private static final int USUAL_CRASHES = 5_000;
    private static final long CRASHES = Long.getLong("simulator.crashes", USUAL_CRASHES);
    private static final long FIRST_SEED = Long.getLong("simulator.seed", 0);

    /** A run of the usual length that lacks one of these has lost some of its reach. */
    private static final List<String> COVERAGE = List.of(
            "crashes while STARTING",
            "crashes while REPLAYING",
            "crashes while SAVING",
            "crashes while FINALIZING",
            "crashes at STORE",
            "crashes at SEND",
            "crashes at APPEND_BLOCK",
            "crashes at COMMIT_BLOB",
            "fallbacks for CHOICE",
            "fallbacks for DIVERGENCE",
            "fallbacks for DAMAGED_LOG",
            "fallbacks for POWER_CUT",
            "job restarts from checkpoints",
            Tally.CRASHES_IN_FILE_CALLS,
            "crashes at CHANGE_FILE",
            "crashes at NEXT_PAGE",
            "crashes at FILE_CHANGED",
            Tally.UNDOS + ", to checkpoints",
            Tally.UNDOS + ", to the top",
            "rounds of saves that agree",
            "restores",
            "restores of images",
            "images with requests under way",
            "resumes");

    /** Each job has a budget of steps, so the deadline only has to outlast a soak. */
    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void randomJobsKeepEveryPromiseThroughCrashes() {
        try (Simulator simulator = new Simulator()) {
            Tally tally = simulator.tally();
            long seed = FIRST_SEED;
            do {
                simulator.run(seed++);
            } while (tally.get(Tally.CRASHES) < CRASHES || awaitsRareCase(tally));
            System.out.println("Simulated seeds " + FIRST_SEED + " to " + (seed - 1) + ":\n" + tally);
            assertThat(CRASHES < USUAL_CRASHES ? List.<String>of() : COVERAGE)
                    .allMatch(what -> tally.get(what) > 0, "has happened");
        }
    }

    @Test
    void aSeedRepeatsExactly() {
        try (Simulator first = new Simulator();
                Simulator second = new Simulator()) {
            List<List<Object>> runs =
                    LongStream.range(0, 20).mapToObj(first::run).toList();
            for (int seed = runs.size() - 1; seed >= 0; seed--) {
                assertThat(second.run(seed)).isEqualTo(runs.get(seed));
            }
            assertThat(runs).doesNotHaveDuplicates();
        }
    }

    /** A few jobs account for all of some cases, and any change moves them to other seeds. */
    private static boolean awaitsRareCase(Tally tally) {
        return CRASHES >= USUAL_CRASHES
                && tally.get(Tally.CRASHES) < 4 * CRASHES
                && COVERAGE.stream().anyMatch(what -> tally.get(what) == 0);
    }
}
