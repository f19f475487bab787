package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.files.Registrar;
import vmpi.memory.FileRemoval;

/** Destroys hosts of real processes, with their disks, one after the other. See docs/testing.md. */
@EnabledIfSystemProperty(named = "hosts.losses", matches = "\\d+")
class HostSoakIT {
    private static final int RANKS = 3;
    private static final int LOSSES_IN_A_JOB = 10;
    private static final int STAGE = 20;
    private static final int STEPS = (LOSSES_IN_A_JOB + 1) * STAGE;
    private static final List<String> HOSTS =
            IntStream.range(0, RANKS + LOSSES_IN_A_JOB).mapToObj(i -> "h" + i).toList();
    private static final String OPTIONS =
            PESSIMIST + LoopbackHosts.OPTIONS + "-Dmpi.checkpoint.interval=500ms --host " + String.join(",", HOSTS);

    @RegisterExtension
    final Jobs jobs = new Jobs();

    /** One program has files and images, and the other wildcards. */
    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void noLossChangesTheResult() throws IOException {
        LoopbackHosts.prepare(jobs);
        String unharmed =
                jobs.run(RANKS, "", Registrar.class, "plain", STEPS).succeeds().out();
        for (int seed = 0; seed * LOSSES_IN_A_JOB < Integer.getInteger("hosts.losses"); seed++) {
            for (int loss = 1; loss <= LOSSES_IN_A_JOB; loss++) {
                jobs.close("at-" + loss * STAGE);
            }
            if (seed % 2 == 0) {
                assertThat(harm(jobs.run(RANKS, OPTIONS, Registrar.class, "work" + seed, STEPS), seed)
                                .out())
                        .isEqualTo(unharmed);
            } else {
                Transcripts.assertWhole(
                        harm(jobs.run(RANKS, OPTIONS, programs.Paced.class, "programs.Gossip", STEPS), seed));
            }
        }
    }

    private Job harm(Job job, int seed) throws IOException {
        SplittableRandom dice = new SplittableRandom(seed);
        for (int loss = 1; loss <= LOSSES_IN_A_JOB; loss++) {
            int step = loss * STAGE;
            job.awaitThat(
                    "step " + step,
                    () -> job.lines().stream().anyMatch(line -> line.matches("\\w+ " + step + "\\D.*")));
            List<String> busy = HOSTS.stream()
                    .filter(host -> LoopbackHosts.processesOn(job, host).size() > 1)
                    .toList();
            String host = busy.get(dice.nextInt(busy.size()));
            List<ProcessHandle> victims = LoopbackHosts.processesOn(job, host);
            jobs.open("at-" + step);
            LoopbackHosts.killAtOnce(victims);
            FileRemoval.delete(jobs.folder().resolve("disk/" + host));
            job.awaitThat(
                    "new copies", () -> job.err().matches("(?s).*host " + host + " is lost.*have a copy again.*"));
        }
        assertThat(job.succeeds().err()).doesNotContain("whole job");
        return job;
    }
}
