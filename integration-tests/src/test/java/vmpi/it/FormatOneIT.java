package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Flood;
import programs.Hold;

/** Folders that the first release wrote are listed, verified, replayed and resumed. */
class FormatOneIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void aJobWhoseMpirunWasKilledIsReadWithoutChangeAndThenResumed() throws IOException {
        List<String> unharmed =
                jobs.run(2, "", Flood.class, 40_000, 32).succeeds().lines();
        Path folder = StoredSample.unpackToResume("flood", jobs);
        Map<String, String> before = new FileTrees(jobs).read("job");

        assertThat(jobs.bin("vdump", "job").succeeds().out()).contains("cut short", "protection is on", "0 -> 1  #16");
        jobs.bin("vdump", "verify", "job").succeeds();
        assertThat(new FileTrees(jobs).read("job").equals(before)).isTrue();

        jobs.close(Hold.END);
        Job resumed = jobs.bin("mpirun", "--resume", "job", "--accept-changed-classes")
                .awaitOut("round 31")
                .kill(1)
                .awaitErr("restarting it");
        jobs.open(Hold.END);
        assertThat(resumed.recovers().lines()).isEqualTo(unharmed.subList(17, 32));

        assertThat(folder.resolve("job.properties")).content().contains("format=2");
        jobs.bin("vdump", "verify", "job").succeeds();
        assertThat(jobs.bin("vdump", "--all", "job").succeeds().out())
                .contains("the logs are in /tmp/flood/job", "rank 1 has recovered", "0 -> 1  #0 ", "0 -> 1  #31");
        assertThat(jobs.bin("mpirun", "--replay", "job", "--rank", "0")
                        .succeeds()
                        .lines())
                .isEqualTo(unharmed);
    }
}
