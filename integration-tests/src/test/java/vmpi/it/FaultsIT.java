package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;
import static vmpi.it.Jobs.PROGRAMS;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.Adder;
import programs.Endings;
import programs.Flood;
import programs.Hold;

/** Deaths at awkward moments, and faults other than kills. */
class FaultsIT {
    private static final String KEPT = PESSIMIST + " -Dmpi.vprotocol.dir=logs";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void aRankRecoversBeforeInitInsideFinalizeAndAfterIt() throws IOException {
        jobs.close(Hold.END);
        Job job = jobs.run(2, PESSIMIST + " --chaos rank=0,call=4", Endings.class, "none")
                .kill(1);
        job.awaitOut("rank 1 has finalized").kill(1).awaitOut("rank 0 has finalized");
        Job.signal("TERM", job.rank(0));
        job.awaitErr("rank 0 died of signal 15");
        jobs.open(Hold.END);
        assertThat(job.recovers().lines()).hasSize(6).doesNotHaveDuplicates();
        assertThat(job.err()).contains("To repeat this run, give: --chaos rank=0,call=4", "killed by --chaos");
    }

    @Test
    void aScriptThatHidesTheSignalDoesNotHideTheCrash() throws IOException {
        jobs.close(Hold.MIDDLE);
        jobs.write("run.sh", "#!/bin/sh\njava -cp " + PROGRAMS + " programs.Endings none\nexit 0\n");
        Job job = jobs.bin("mpirun", "-np", "2", PESSIMIST, "./run.sh")
                .awaitLines(2)
                .kill(1);
        jobs.open(Hold.MIDDLE);
        assertThat(job.recovers().lines()).hasSize(6).doesNotHaveDuplicates();
    }

    @Test
    void standardInputIsGivenAgainAndAPromptShowsOnce() throws IOException {
        Job job = jobs.run(2, PESSIMIST, Adder.class).awaitOut("number? ");
        job.type("1\r\n").awaitOut("sum 2\nnumber? ").kill(0).type("2\n0\n");
        assertThat(job.recovers().out()).isEqualTo("number? sum 2\nnumber? sum 6\nnumber? sum 6\n");
    }

    @Test
    void aStoppedRankIsReplacedAfterTheTimeOut() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, PESSIMIST + " -Dmpi.recovery.stopped.timeout=5s", Endings.class, "none")
                .awaitLines(2);
        Job.signal("STOP", job.rank(1));
        jobs.open(Hold.MIDDLE);
        assertThat(job.recovers().err()).contains("rank 1 was killed after staying stopped");
    }

    @Test
    @Tag("long")
    void aRankRecoversFromSeveralSegmentsWithTwentyMegabytesInFlight() throws IOException {
        String unharmed = jobs.run(2, "", Flood.class, 20_000_000, 6).succeeds().out();
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, KEPT + " -Dmpi.vprotocol.segment.size=16m", Flood.class, 20_000_000, 6)
                .awaitOut("round 3");
        assertThat(jobs.folder().resolve("logs/rank-0/payloads").toFile().list())
                .hasSizeGreaterThan(3);
        job.kill(1).awaitReplay(1).kill(0);
        jobs.open(Hold.MIDDLE);
        assertThat(job.recovers().out()).isEqualTo(unharmed);
    }

    @ParameterizedTest
    @CsvSource({
        "flip,rank-0/payloads/*/*.cq4",
        "truncate,rank-0/payloads/*/*.cq4",
        "delete,rank-0/payloads/*/*.cq4",
        "flip,rank-1/payloads/*/*.cq4",
        "delete,rank-1/ledger",
        "truncate,rank-1/payloads.tail"
    })
    @Tag("long")
    void aDamagedLogIsDetectedAndTheJobStartsAgain(String damage, String file) throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, KEPT, Flood.class, 600_000, 20).awaitOut("round 10");
        job.awaitThat("Chronicle has loaded", () -> Damage.isInQueues(jobs.folder()));
        ProcessHandle victim = job.rank(1);
        Job.signal("STOP", victim);
        Damage.apply(damage, jobs.folder().resolve("logs"), file);
        job.kill(1).awaitErr("restarting the whole job");
        jobs.open(Hold.MIDDLE);
        assertThat(job.succeeds().err()).contains("damaged");
        assertThat(job.lines()).hasSize(20).last().asString().startsWith("round 19");
    }

    @Test
    void atItsQuotaTheJobWarnsAndGoesOnAndACrashThenTakesTheFallback() throws IOException {
        jobs.close(Hold.MIDDLE);
        String options = PESSIMIST + " -Dmpi.vprotocol.max.size=4m -Dmpi.recovery.fallback=stop";
        Job job = jobs.run(2, options, Flood.class, 200_000, 80).awaitOut("round 40");
        assertThat(job.err()).contains("log is full", "goes on without protection");
        assertThat(job.kill(1).endsWith(137).err()).contains("cannot recover by itself", "The job stops");
    }
}
