package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static programs.Talker.DIFFERS_FROM;
import static programs.Talker.STEPS;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Hold;
import programs.Talker;
import vmpi.control.Sessions;

/** Standard output is the program's, whole, once and of one execution. */
class OutputIT {
    private static final String KEPT = PESSIMIST + " -Dmpi.vprotocol.dir=logs";
    private static final String JAVA = " java -XX:TieredStopAtLevel=1 -cp \"$PROGRAMS\" programs.Talker ";
    private static final String HELD_AT = " step " + (STEPS - 2);

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @BeforeEach
    void holdBeforeTheLastStep() throws IOException {
        jobs.with("MPIRUN", Jobs.HOME.resolve("bin/mpirun").toString()).with("PROGRAMS", Jobs.PROGRAMS);
        jobs.close(Hold.MIDDLE);
    }

    @Test
    void aFileThatHoldsTagsErrorsAndEarlierTextIsCutBackToACheckpoint() throws IOException {
        File out = jobs.write("out", "from before\n").toFile();
        Job job = shell("exec \"$MPIRUN\" -np 2 --tag-output " + PESSIMIST + JAVA + "saves >>out 2>&1");
        awaitText(job, out, "rank 0" + HELD_AT).kill(0);
        jobs.open(Hold.MIDDLE);
        job.succeeds();

        List<String> lines = contentOf(out).lines().toList();
        assertThat(untagged(lines, 0)).isEqualTo(linesOf(0, lastWord(untagged(lines, 0))));
        assertThat(untagged(lines, 1)).isEqualTo(linesOf(1, ""));
        assertThat(contentOf(out))
                .startsWith("from before\nvmpi: protection is on")
                .containsSubsequence("line 9 is not the one", "the whole job from its checkpoints")
                .doesNotContain("withdrawn", "has recovered");
    }

    @Test
    void aPipeIsToldWhatIsWithdrawn() throws IOException {
        Job job =
                shell("\"$MPIRUN\" -np 1 " + PESSIMIST + JAVA + "differs | cat").awaitOut(HELD_AT);
        List<String> before = job.lines();
        job.kill(0).awaitErr("restarting the whole job from the top");
        jobs.open(Hold.MIDDLE);

        List<String> after = job.succeeds().lines().stream().skip(before.size()).toList();
        assertThat(job.lines()).startsWith(before.toArray(String[]::new));
        assertThat(after.get(0)).startsWith("vmpi: withdrawn: rank 0's lines 9 to 11.");
        assertThat(after.subList(1, after.size()))
                .isEqualTo(linesOf(0, lastWord(after)).subList(DIFFERS_FROM, STEPS));
    }

    @Test
    void aJobThatHasStoppedAtADifferenceIsResumedIntoAnotherFile() throws IOException {
        Job first = jobs.run(1, KEPT + " -Dmpi.recovery.fallback=stop", Talker.class, "differs")
                .awaitOut(HELD_AT);
        String shown = first.out();
        assertThat(first.kill(0).endsWith(1).err())
                .contains("rank 0 diverged in its standard output", "The job stops")
                .doesNotContain("has recovered");
        assertThat(first.out()).isEqualTo(shown);

        jobs.open(Hold.MIDDLE);
        Job second = jobs.bin("mpirun", "-Dmpi.recovery.fallback=restart", "--resume", "logs")
                .succeeds();
        assertThat((first.out() + second.out()).lines())
                .containsExactlyElementsOf(linesOf(0, lastWord(second.lines())));
    }

    @Test
    void aSetUpThatPrintsSomethingElseCannotJumpToItsCheckpoint() throws IOException {
        Job job = jobs.run(1, PESSIMIST, Talker.class, "set-up").awaitOut(HELD_AT);
        job.kill(0).awaitErr("restarting the whole job from the top");
        String last = Job.variable(job.rank(0), Sessions.INCARNATION_VARIABLE);
        jobs.open(Hold.MIDDLE);

        assertThat(job.succeeds().out()).isEqualTo(last + ": " + String.join("\n", linesOf(0, "")) + "\n");
        assertThat(job.err()).doesNotContain("has recovered");
    }

    @Test
    void aProcessMaySayThatItResumesAndHasRecoveredOnlyOnceItIsFurther() throws IOException {
        Job job = jobs.run(1, PESSIMIST + " --chaos rank=0,call=1000", Talker.class, "resuming")
                .awaitOut(HELD_AT);
        assertThat(job.kill(0).awaitErr("rank 0 has replayed its log").err()).doesNotContain("has recovered");
        jobs.open(Hold.MIDDLE);

        assertThat(job.recovers().lines())
                .containsOnlyOnce("resuming at step 6")
                .filteredOn(line -> line.startsWith("rank"))
                .isEqualTo(linesOf(0, ""));
        assertThat(job.err()).contains("--chaos rank=0,call=1000 has killed nothing");
    }

    @Test
    void whatAJvmInAScriptPrintsItselfIsNotThePrograms() throws IOException {
        jobs.write(
                "run.sh",
                "#!/bin/sh\necho begins\n" + JAVA.replace("-cp", "-verbose:gc -XX:-CreateCoredumpOnCrash -cp")
                        + "ways\necho \"status $?\"\n");
        Job job = jobs.bin("mpirun", "-np", "1", PESSIMIST, "./run.sh").awaitOut(HELD_AT);
        Job.signal("QUIT", job.rank(0));
        Job.signal("SEGV", job.awaitErr("Full thread dump").rank(0));
        job.awaitErr("restarting it");
        jobs.open(Hold.MIDDLE);

        assertThat(job.recovers().out()).isEqualTo("begins\n" + String.join("\n", linesOf(0, "")) + "\nstatus 0\n");
        assertThat(job.err())
                .contains("[info][gc] Using", "Pause Full", "# A fatal error has been detected", "SIGSEGV")
                .containsOnlyOnce("a remark\n");
        assertThat(job.err().lines().filter(line -> line.startsWith("process ")))
                .hasSize(2);
    }

    /** The limit on a file's size is in blocks of 512 bytes, and leaves room for the logs. */
    @Test
    void aJobWhoseOutputHasNoMoreRoomIsResumedWithNothingLostOrTorn() throws IOException {
        long limit = 1L << 30;
        long room = 100;
        jobs.open(Hold.MIDDLE);
        Job first = shell("truncate -s " + (limit - room) + " out; ulimit -f " + limit / 512
                + "; exec \"$MPIRUN\" -np 1 " + KEPT + JAVA + "resuming >>out");
        assertThat(first.endsWith(141).err()).contains("File too large", "mpirun --resume");

        Job second = shell("\"$MPIRUN\" --resume logs >>out && tail -c +" + (limit - room + 1) + " out");
        assertThat(second.succeeds().lines())
                .filteredOn(line -> !line.equals("resuming at step 6"))
                .isEqualTo(linesOf(0, ""));
    }

    private Job shell(String command) {
        return jobs.start("sh", "-c", command);
    }

    private static Job awaitText(Job job, File file, String text) {
        return job.awaitThat(text, () -> contentOf(file).contains(text));
    }

    private static List<String> linesOf(int rank, String ending) {
        return IntStream.range(0, STEPS)
                .mapToObj(step -> Talker.line(rank, step) + (step >= DIFFERS_FROM ? ending : ""))
                .toList();
    }

    private static List<String> untagged(List<String> lines, int rank) {
        String tag = "[1," + rank + "]<stdout>:";
        return lines.stream()
                .filter(line -> line.startsWith(tag))
                .map(line -> line.substring(tag.length()))
                .toList();
    }

    /** With the blank before it. */
    private static String lastWord(List<String> lines) {
        String last = lines.get(lines.size() - 1);
        return last.substring(last.lastIndexOf(' '));
    }
}
