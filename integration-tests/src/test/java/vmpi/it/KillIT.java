package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import programs.Bursts;
import programs.Gossip;
import programs.Hold;
import programs.Jacobi;
import programs.MonteCarlo;
import programs.TaskFarm;

/** Kills ranks from outside, by a seeded schedule. {@code -Dkills.rounds=N} repeats each case with further seeds. */
class KillIT {
    private static final int RANKS = 4;

    @RegisterExtension
    final Jobs jobs = new Jobs();

    private record Case(Class<?> program, String protocol, String arguments, int lines) {
        @Override
        public String toString() {
            return program.getSimpleName() + " under " + protocol;
        }
    }

    static Stream<Arguments> cases() {
        List<Case> cases = List.of(
                new Case(Jacobi.class, "sender-based", "500 300", 300),
                new Case(Jacobi.class, "pessimist", "500 300", 300),
                new Case(TaskFarm.class, "pessimist", "200", 200),
                new Case(Gossip.class, "pessimist", "200", 200),
                new Case(Bursts.class, "pessimist", "50", 200),
                new Case(MonteCarlo.class, "pessimist", "200", 200));
        return IntStream.range(0, cases.size() * Integer.getInteger("kills.rounds", 1))
                .mapToObj(seed -> Arguments.of(cases.get(seed % cases.size()), seed));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("cases")
    void survivesOneKillTwoAtOnceAllAtOnceAndOneDuringRecovery(Case which, int seed) throws IOException {
        SplittableRandom dice = new SplittableRandom(seed);
        jobs.close(Hold.END);
        Job job = jobs.run(RANKS, "-Dmpi.vprotocol=" + which.protocol(), which.program(), (Object[])
                which.arguments().split(" "));

        job.awaitLines(which.lines() / 5 + dice.nextInt(10));
        List<ProcessHandle> survivors = List.of(job.rank(1), job.rank(2), job.rank(3));
        job.kill(0).awaitReplay(0);
        assertThat(survivors).allMatch(Job::isRunning);

        int victim = dice.nextInt(RANKS);
        job.awaitLines(2 * which.lines() / 5).kill(victim, (victim + 1 + dice.nextInt(RANKS - 1)) % RANKS);
        job.awaitLines(3 * which.lines() / 5).kill(victim).kill(victim);
        job.awaitLines(4 * which.lines() / 5).kill(0, 1, 2, 3);
        jobs.open(Hold.END);

        Transcripts.assertWhole(job.recovers());
        assertThat(job.err().lines().filter(line -> line.endsWith("restarting it.")))
                .hasSize(9);
    }

    @Test
    void aStencilGivesTheSameAnswerOnAnyNumberOfRanksWithOrWithoutKills() {
        String unharmed = jobs.run(1, "", Jacobi.class, 200, 100).succeeds().out();
        Job killed = jobs.run(3, PESSIMIST + " --chaos rank=1,call=50", Jacobi.class, 200, 100);
        assertThat(killed.recovers().out()).isEqualTo(unharmed).contains("OK ");
    }

    @Test
    @Tag("long")
    void theDemoRecoversAndAgrees() {
        assertThat(jobs.bin("demo").recovers().out()).endsWith("The two runs agree, to the last digit.\n");
    }
}
