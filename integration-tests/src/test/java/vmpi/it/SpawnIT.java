package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Hold;
import programs.api.Family;

/** Spawned processes, ports and published names. The parents are ranks 0 and 1, the elder is 2, the youngers 3 and 4. */
class SpawnIT {
    private static final String KEPT = " -Dmpi.vprotocol.dir=logs";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void aFamilyWorksWithNoProtocol() {
        Job job = jobs.run(2, "", Family.class).succeeds();

        assertThat(job.lines()).isEqualTo(transcript());
        assertThat(job.err()).isEmpty();
    }

    @Test
    void parentsAndChildrenRecoverAloneAndNothingIsSpawnedTwice() throws IOException {
        jobs.close(Hold.MIDDLE);
        jobs.close(Hold.END);
        Job job = jobs.run(2, Jobs.PESSIMIST + KEPT, Family.class).awaitOut("round 15");

        kill("parent1");
        job.awaitReplay(1);
        jobs.open(Hold.MIDDLE);
        awaitConnection(job);
        kill("parent0", "elder0", "daughter1");
        job.awaitReplay(2);
        jobs.open(Hold.END);

        assertThat(job.recovers().lines()).isEqualTo(transcript());
        assertThat(job.err()).contains("rank 0 has recovered", "rank 4 has recovered");
        assertThat(jobs.bin("vdump", "verify", "logs").succeeds().out()).contains("5 ranks are whole");
    }

    @Test
    @Tag("long")
    void theFallbackSpawnsAndPublishesAnew() throws IOException {
        jobs.close(Hold.END);
        Job job = jobs.run(2, "-Dmpi.vprotocol=sender-based", Family.class);

        awaitConnection(job);
        kill("elder0");
        job.awaitErr("restarting the whole job from the top");
        jobs.open(Hold.END);

        assertThat(job.succeeds().lines()).endsWith(transcript().toArray(String[]::new));
    }

    @Test
    @Tag("long")
    void aResumedJobHasItsChildrenAndNamesAgain() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job first = jobs.run(2, Jobs.PESSIMIST + KEPT, Family.class).awaitOut("round 15");
        Job.signal("TERM", first.handle());
        first.endsWith(143);
        jobs.open(Hold.MIDDLE);

        Job resumed = jobs.bin("mpirun", "--resume", "logs").succeeds();

        assertThat(resumed.recovers().err()).contains("rank 2 has recovered");
        assertThat((first.out() + resumed.out()).lines()).isEqualTo(transcript());
    }

    private void awaitConnection(Job job) {
        job.awaitThat("a connection", () -> Files.exists(jobs.folder().resolve("connected")));
    }

    private void kill(String... roles) throws IOException {
        for (String role : roles) {
            long pid = Long.parseLong(Files.readString(jobs.folder().resolve(role + ".pid")));
            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        }
    }

    private static List<String> transcript() {
        List<String> lines = new ArrayList<>();
        int sum = 6;
        for (int round = 0; round < 30; round++) {
            lines.add("round " + round + ": " + sum);
            sum = sum % 1000 + (sum + 1) % 1000 + (sum + 2) % 1000;
        }
        lines.add("the youngers have heard 42");
        return lines;
    }
}
