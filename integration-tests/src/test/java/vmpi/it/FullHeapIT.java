package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.Hoarder;

/** A rank whose heap is full, and stays so. */
class FullHeapIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    @ParameterizedTest
    @CsvSource({"'', main", "pessimist, main", "pessimist, thread", "pessimist, task"})
    void itIsNamedAndNotRestarted(String protocol, String where) {
        Job job = jobs.bin(
                "mpirun",
                "-np",
                "2",
                "java",
                "-Xmx64m",
                "-Dmpi.vprotocol=" + protocol,
                "-cp",
                Jobs.PROGRAMS,
                Hoarder.class.getName(),
                where);
        assertThat(job.endsWith(1).err())
                .containsPattern(
                        "rank 1 threw java.(lang.OutOfMemoryError|util.concurrent.ExecutionException).*raise -Xmx")
                .doesNotContain("restarting");
    }
}
