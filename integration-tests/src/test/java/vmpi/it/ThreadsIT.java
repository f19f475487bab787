package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Hold;
import programs.Latecomers;
import programs.ManyThreads;

/** Ranks with several threads inside MPI. */
class ThreadsIT {
    private static final String NO_FALLBACK = PESSIMIST + " -Dmpi.recovery.fallback=stop";
    private static final String KILLS = " --chaos rank=1,call=500 --chaos rank=0,call=900";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void theRankRecoversByItselfFromACheckpoint() {
        Job job =
                jobs.run(2, NO_FALLBACK + KILLS, ManyThreads.class, 30, "saves").recovers();
        assertThat(job.lines()).containsExactly("balance 0", "balance 0");
    }

    @Test
    void aListenerThatNeverEndsPreventsSavesAndRecoversFromTheTop() {
        Job job = jobs.run(2, NO_FALLBACK + KILLS, ManyThreads.class, 30, "listens")
                .succeeds();
        assertThat(job.lines()).containsExactly("balance 0", "balance 0");
        assertThat(job.err()).contains("rank 0 has recovered", "rank 1 has recovered", "save is refused: the thread");
    }

    @ParameterizedTest
    @ValueSource(strings = {"late", "swapped"})
    @Tag("long")
    void aThreadThatIsSlowOrStandsInIsNoDivergence(String how) throws IOException {
        Job job = replayed(how).awaitReplay(1);
        jobs.open(Hold.MIDDLE);
        job.recovers();
    }

    @ParameterizedTest
    @CsvSource({"locked,hold none across an MPI call", "racy,diverged from its log"})
    void aReplayThatCannotRepeatTheOrderSaysWhy(String how, String reason) throws IOException {
        Job job = replayed(how).awaitErr("The job stops");
        assertThat(job.err()).contains(reason);
    }

    private Job replayed(String how) throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, NO_FALLBACK, Latecomers.class, how).awaitLines(2);
        Files.createFile(jobs.folder().resolve(Latecomers.AGAIN));
        return job.kill(1);
    }
}
