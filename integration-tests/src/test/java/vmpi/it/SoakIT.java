package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Marathon;

/** One job, under {@code --chaos} for as many kills as {@code -Dsoak.kills} asks. */
class SoakIT {
    private static final int KILLS = Integer.getInteger("soak.kills", 5);

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void aJobOutlivesKillAfterKill() throws IOException {
        String chaos = " --chaos every=60ms,seed=1,kills=" + KILLS;
        Job job = jobs.run(
                3, Jobs.PESSIMIST + " -Dmpi.checkpoint.interval=150ms --max-restarts " + KILLS + chaos, Marathon.class);
        for (int kills = 1; kills <= KILLS; kills++) {
            int wanted = kills;
            job.awaitThat(wanted + " kills", () -> job.err().split("was killed by --chaos", -1).length > wanted);
        }
        // A rank that is killed again before it is known to have recovered is told of only once.
        job.awaitThat("every rank's recovery", () -> IntStream.range(0, 3).allMatch(rank -> isBack(rank, job.err())));
        jobs.write("enough", "");

        List<String> lines = job.recovers().lines();
        assertThat(lines)
                .isEqualTo(IntStream.range(0, lines.size())
                        .mapToObj(step -> "step " + step)
                        .toList());
        System.out.println(KILLS + " kills in " + lines.size() + " steps");
    }

    private static boolean isBack(int rank, String messages) {
        return messages.lastIndexOf("rank " + rank + " has recovered")
                >= messages.lastIndexOf("rank " + rank + " was killed");
    }
}
