package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Dice;
import programs.Fan;
import programs.Hold;
import programs.Racers;
import programs.Spinner;
import programs.Strays;

/** What a replay repeats, and what happens when it cannot. */
class ReplayIT {
    private static final String STOP = " -Dmpi.recovery.fallback=stop";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    @Tag("long")
    void everyClockAndGeneratorIsReplayedAndDiffersBetweenRanksAndJobs() {
        List<String> firsts = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            Job job = jobs.run(2, PESSIMIST + " --chaos rank=0,call=12 --chaos rank=1,call=18", Dice.class)
                    .recovers();
            Transcripts.assertWhole(job);
            job.lines().stream()
                    .filter(line -> line.contains("first"))
                    .map(line -> line.substring(3))
                    .forEach(firsts::add);
        }
        assertThat(firsts).hasSize(4).doesNotHaveDuplicates();
    }

    @Test
    void aReplayReadsLittleOfTheMessagesToOthers() {
        String options = PESSIMIST + " -Dmpi.checkpoint.images=false --chaos rank=4,call=60000";
        List<String> lines =
                jobs.run(5, options, Fan.class, 512, 60_000).recovers().lines();
        long received = Long.parseLong(lines.get(0).substring("received ".length()));
        long read = Long.parseLong(lines.get(1).substring("read ".length()));
        long toStart = 8 << 20;
        assertThat(read).isBetween(received / 2, received * 6 / 5 + toStart);
    }

    @Test
    void withTheAgentOffTheSameProgramDiverges() {
        Job job = jobs.run(2, PESSIMIST + STOP + " -Dmpi.vprotocol.agent=false --chaos rank=1,call=12", Dice.class);
        assertThat(job.endsWith(1).err()).contains("rank 1 diverged");
    }

    @Test
    void spinningTakesLittleRoomAndIsReplayed() throws IOException {
        jobs.close(Hold.END);
        Job job = jobs.run(1, PESSIMIST + " -Dmpi.vprotocol.max.size=4m", Spinner.class)
                .awaitOut("spun")
                .kill(0);
        jobs.open(Hold.END);
        Transcripts.assertWhole(job.recovers());
        assertThat(job.err()).doesNotContain("full");
    }

    @ParameterizedTest
    @ValueSource(strings = {"contents", "fewer", "more", "tag", "call", "wait"})
    @Tag("long")
    void anotherPathIsCaught(String way) throws IOException {
        assertThat(strayed(way, STOP).endsWith(1).err())
                .containsPattern("rank 1 diverged .*call \\d+.*Strays.java:\\d+")
                .contains("Likely causes", "The job stops");
    }

    @Test
    void byDefaultTheWholeJobThenStartsAgain() throws IOException {
        Job job = strayed("contents", "").awaitErr("restarting the whole job");
        jobs.open(Hold.MIDDLE);
        assertThat(job.succeeds().lines()).containsExactly("received all");
    }

    @Test
    void senderBasedWarnsOfTheFirstChoiceAndThenTakesTheFallback() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, "-Dmpi.vprotocol=sender-based" + STOP, Strays.class, "")
                .awaitOut("received all");
        assertThat(job.err())
                .containsOnlyOnce("rank 1 receives from any source")
                .contains("Comm.recv at", "Strays.java:");
        assertThat(job.kill(0).awaitReplay(0).kill(1).endsWith(137).err()).contains("The job stops");
    }

    @Test
    void threadsRaceWithoutLogging() {
        Job job = jobs.run(3, "", Racers.class).succeeds();
        assertThat(job.lines()).hasSize(3).containsOnly("multiple true, sum 59700");
    }

    @Test
    void underSenderBasedARankWhoseThreadsRaceSaysSoOnceAndTakesTheFallback() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, "-Dmpi.vprotocol=sender-based", Racers.class, "named")
                .awaitLines(2);
        assertThat(job.err()).containsOnlyOnce("rank 1 has threads that race");
        job.kill(1).awaitErr("restarting the whole job");
        jobs.open(Hold.MIDDLE);
        assertThat(job.succeeds().lines()).hasSize(2).containsOnly("multiple true, sum 39800");
    }

    private Job strayed(String way, String options) throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, PESSIMIST + options, Strays.class, way).awaitOut("received all");
        jobs.write("changed", "");
        return job.kill(1);
    }
}
