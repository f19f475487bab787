package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Churner;

/** What a program does in each step must leave nothing behind in a protected rank's heap. */
class ChurnIT {
    private static final String SMALL = PESSIMIST + " -x JDK_JAVA_OPTIONS=-Xmx48m";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @ParameterizedTest
    @ValueSource(strings = {"threads", "dropped"})
    void threadsThatHaveEndedAndTasksThatWereDroppedAreForgotten(String what) {
        assertThat(jobs.run(1, SMALL, Churner.class, what, 150).succeeds().err())
                .doesNotContain("OutOfMemoryError");
    }

    @Test
    void aReplacementLoadsNoReadingsFromBeforeItsImage() {
        String options = SMALL + " -Dmpi.vprotocol.dir=logs -Dmpi.checkpoint.interval=20ms --chaos rank=0,call=190";
        assertThat(jobs.run(1, options, Churner.class, "tasks", 100).recovers().err())
                .doesNotContain("OutOfMemoryError");
    }
}
