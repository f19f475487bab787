package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Hoarder;

/** A rank whose heap is full, and stays so. */
class FullHeapIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    @ParameterizedTest
    @ValueSource(strings = {"-Dmpi.vprotocol=", PESSIMIST})
    void itIsNamedAndNotRestarted(String protocol) {
        Job job = jobs.bin(
                "mpirun", "-np", "2", "java", "-Xmx64m", protocol, "-cp", Jobs.PROGRAMS, Hoarder.class.getName());
        assertThat(job.endsWith(1).err())
                .contains("rank 1 threw java.lang.OutOfMemoryError", "raise -Xmx")
                .doesNotContain("restarting");
    }
}
