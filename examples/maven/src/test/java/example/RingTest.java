package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import vmpi.testing.RunningJob;

class RingTest {
    @Test
    void survivesKills() throws Exception {
        try (RunningJob job = RunningJob.start(3, List.of("-Dmpi.vprotocol=pessimist"), Ring.class, "3")) {
            job.type("\n").awaitOut("lap 1").kill(1);
            job.type("\n").awaitOut("lap 2").kill(0, 2);
            job.type("\n");

            assertEquals(0, job.status(), job::toString);
            assertEquals(List.of("lap 1: 3", "lap 2: 6", "lap 3: 9"), job.lines());
            assertTrue(job.err().contains("rank 0 has recovered"), job::toString);
            assertTrue(job.err().contains("INFO example.Ring - saw [3, 6, 9]"), job::toString);
        }
    }
}
