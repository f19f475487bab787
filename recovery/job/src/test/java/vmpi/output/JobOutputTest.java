package vmpi.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.control.Notice;
import vmpi.control.Report;

/** Hard cases of two ranks' output, on real files. */
class JobOutputTest {
    private static final String WHY = ". The job has been restarted, and has gone another way.\n";

    @TempDir
    Path folder;

    private final List<AutoCloseable> open = new ArrayList<>();
    private final List<Notice> answers = new ArrayList<>();
    private final StringBuilder errors = new StringBuilder();
    private JobOutput output;

    @AfterEach
    void closeFiles() {
        CloseHelper.closeAll(open);
    }

    @Test
    void aLineThatDiffersTakesTheOtherRanksLaterLinesAlong() throws IOException {
        runIntoPipe().print(1, "hello\n").print(0, "a\n").print(1, "after a\n").restart(false);
        print(0, "b\n").print(1, "hello\n").print(1, "after a\n");
        assertThat(out())
                .isEqualTo("hello\na\nafter a\nvmpi: withdrawn: rank 0's lines 1 to 1" + WHY
                        + "vmpi: withdrawn: rank 1's lines 2 to 2" + WHY + "b\nafter a\n");
    }

    @Test
    void aFileGetsTheOrderOfTheExecutionThatSurvives() throws IOException {
        runIntoFile(false)
                .print(0, "0 has the token\n")
                .print(1, "1 has the token\n")
                .restart(false);
        print(1, "1 has the token\n").print(0, "0 has the token\n");
        assertThat(out()).isEqualTo("1 has the token\n0 has the token\n");
    }

    @Test
    void anExecutionThatEndsSoonerLeavesNothingOfTheLongerOne() throws IOException {
        runIntoFile(false).print(0, "a\nb\nc").restart(false);
        assertThat(print(0, "a\n").output.onFinished(0)).isEmpty();
        assertThat(out()).isEqualTo("a\n");
    }

    @Test
    void linesBeforeAnotherRanksCheckpointMoveUpAndCanBeCutLater() throws IOException {
        long[] first = runIntoFile(true).print(0, "saved\n").mark(0);
        long[] second = print(0, "old? ").print(1, "saved\n").mark(1);
        restart(true).jump(0, first);
        assertThat(answers).isEmpty();
        jump(1, second).print(0, "new\nnew\n");
        assertThat(answers).hasSize(2);
        assertThat(out()).isEqualTo("[1,0]<stdout>:saved\n[1,1]<stdout>:saved\n" + "[1,0]<stdout>:new\n".repeat(2));

        restart(false).print(0, "saved\n").print(1, "other\n");
        assertThat(out()).isEqualTo("[1,0]<stdout>:saved\n[1,1]<stdout>:other\n");
    }

    @Test
    void whatAnotherProcessWritesMeanwhileIsNotTouched() throws IOException {
        runIntoFile(false).print(0, "old\n");
        Files.writeString(folder.resolve("out"), "foreign\n", APPEND);
        restart(false).print(0, "new\n");
        assertThat(out()).isEqualTo("old\nforeign\nvmpi: withdrawn: rank 0's lines 1 to 1" + WHY + "new\n");
    }

    @Test
    void linesThatSomebodyHasOverwrittenAreNotCut() throws IOException {
        runIntoFile(false).print(0, "a\nold\n");
        Files.writeString(folder.resolve("out"), "a\nown\n");
        restart(false).print(0, "a\nnew\n");
        assertThat(out()).startsWith("a\nown\nvmpi: withdrawn");
    }

    @Test
    void aFileThatHasLostItsEndGetsThoseLinesAgain() throws IOException {
        runIntoFile(false).print(0, "first\nsecond\nthird\n");
        Files.writeString(folder.resolve("out"), "first\nsec");
        runIntoFile(false).print(0, "first\nsecond\nthird\n");
        assertThat(out()).isEqualTo("first\nsecond\nthird\n");
    }

    @Test
    void nothingOfAProcessIsShownOrSavedOnceItHasDiffered() throws IOException {
        runIntoFile(false).print(0, "Aa\n").replace(0).print(0, "BB\nmore\n");
        output.onReport(0, new Report.MarkOutput(new long[0]));
        assertThat(output.takeDifference(0).orElseThrow()).contains("line 1 is not the one");
        assertThat(output.progress(0)).isEqualTo(JobOutput.Progress.BEHIND);
        assertThat(answers).isEmpty();
        assertThat(out()).isEqualTo("Aa\n");
    }

    @Test
    void aReplayThatEndsSoonerHasDiverged() throws IOException {
        runIntoFile(false).print(0, "a\nb\n").replace(0).print(0, "a\n");
        assertThat(output.onFinished(0).orElseThrow()).contains("without printing line 2");
    }

    @Test
    void aLineThatDiffersAfterAJumpIsNoExtraLine() throws IOException {
        long[] mark = runIntoFile(false).mark(0);
        print(0, "a\nb\n").replace(0).jump(0, mark).print(0, "other\nb\n");
        assertThat(output.takeDifference(0)).isPresent();
        assertThat(out()).isEqualTo("a\nb\n");
    }

    @Test
    void aSetUpThatPrintsLessHasDiverged() throws IOException {
        runIntoFile(false).print(0, "a\nb\n").output.onReport(0, new Report.SetUpEnded());
        long[] mark = mark(0);
        replace(0).print(0, "a\n").jump(0, mark);
        assertThat(output.takeDifference(0).orElseThrow()).contains("its set-up");
    }

    @Test
    void aCheckpointThatComesBackIsUsedOnlyIfItsLinesAreStillThere() throws IOException {
        long[] kept = runIntoFile(false).print(0, "a\n").mark(0);
        long[] lost = print(1, "b\n").mark(1);
        restart(false).print(0, "a\n").print(1, "c\n");
        runIntoFile(false).output.onRestartUndone();
        jump(0, kept).jump(1, lost);
        assertThat(output.takeDifference(0)).isEmpty();
        assertThat(output.takeDifference(1).orElseThrow()).contains("no longer all there");
    }

    @Test
    void errorsAreShownUnlessTheyAreRepeated() throws IOException {
        runIntoFile(false).complain("one\ndump\ndump\ntwo\nOldError\n\tat Main\n");
        replace(0).complain("one\ntwo\nNewError\n\tat Main\n");
        assertThat(errors).hasToString("one\ndump\ndump\ntwo\nOldError\n\tat Main\nNewError\n\tat Main\n");
        assertThat(output.takeDifference(0)).isEmpty();
    }

    @Test
    void aMillionLinesAreComparedAndCut() throws IOException {
        String many = numbers(500_000);
        runIntoFile(false).print(0, many).print(1, many).restart(false);
        print(0, many.substring(0, many.length() / 2)).print(0, "x\n").output.finish(true, false);
        assertThat(out().equals(many.substring(0, many.length() / 2) + "x\n")).isTrue();
    }

    @Test
    void checkpointsBoundTheRecordOfAPipe() throws IOException {
        String many = numbers(200_000);
        long[] older = {};
        long[] newest = runIntoPipe().print(0, "set up\n").mark(0);
        for (int round = 0; round < 12; round++) {
            long[] next = print(0, many).mark(0, older);
            older = newest;
            newest = next;
        }
        assertThat(folder.resolve("output").toFile().list((in, name) -> name.startsWith("rank-0-stdout")))
                .hasSizeLessThanOrEqualTo(6);
        restart(false).print(0, "set up\n").print(0, many).print(0, many);
        assertThat(out().contains("rank 0's lines 262145 to 2400001")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCheckpointThatOutlivesManySavesStillFindsItsLinesInAPipe(boolean isGathered) throws IOException {
        String many = numbers(200_000);
        runIntoPipe().mark(0);
        if (isGathered) output.keepAllLines();
        long[] kept = print(0, many).mark(0);
        long[] oldest = kept;
        for (int round = 0; round < 8; round++) {
            long[] next = print(0, many).mark(0, oldest);
            oldest = isGathered ? next : kept;
        }
        int shown = out().length();
        restart(true).jump(0, kept).jump(1, Mark.START.encode()).print(0, many);
        assertThat(output.takeDifference(0)).isEmpty();
        assertThat(out().length()).isEqualTo(shown);
    }

    private static String numbers(int count) {
        return IntStream.range(0, count).mapToObj(line -> line + "\n").collect(Collectors.joining());
    }

    private JobOutputTest runIntoFile(boolean tagged) throws IOException {
        return run(openOut(), tagged);
    }

    private JobOutputTest runIntoPipe() throws IOException {
        OutputFile file = openOut();
        return run((bytes, offset, length) -> file.write(bytes, offset, length), false);
    }

    private OutputFile openOut() throws IOException {
        Path path = folder.resolve("out");
        OutputFile file = new ChannelFile(FileChannel.open(path, CREATE, APPEND), path, path.toString());
        open.add(file);
        return file;
    }

    @Test
    void aFullDiskIsNotTakenForAReplayThatDiffers() {
        boolean[] full = {false};
        Outlet disk = (bytes, offset, length) -> {
            if (full[0]) throw new IOException("No space left on device");
            return length;
        };
        run(disk, false).print(0, "a\n").replace(0);
        full[0] = true;
        print(1, "b\n").print(0, "a\n");

        assertThat(output.onFinished(0)).isEmpty();
    }

    private JobOutputTest run(Outlet out, boolean tagged) {
        Outlet err = (bytes, offset, length) -> {
            errors.append(new String(bytes, offset, length, UTF_8));
            return length;
        };
        FolderOutputStore store = new FolderOutputStore(folder);
        open.add(store);
        output = new JobOutput(new Console(out, err, false), tagged, (peer, notice) -> answers.add(notice));
        output.keepIn(store, 2);
        return replace(0).replace(1);
    }

    private JobOutputTest print(int rank, String text) {
        output.onPrinted(rank, false, text.getBytes(UTF_8), 0);
        output.flush(Long.MAX_VALUE);
        return this;
    }

    private void complain(String text) {
        output.onPrinted(0, true, text.getBytes(UTF_8), 0);
        output.flush(0);
    }

    private JobOutputTest replace(int rank) {
        output.onStarted(rank, new byte[0]);
        return this;
    }

    private JobOutputTest restart(boolean fromCheckpoints) {
        output.onJobRestarted(fromCheckpoints);
        return this;
    }

    private long[] mark(int rank, long... oldest) {
        output.onReport(rank, new Report.MarkOutput(oldest));
        return ((Notice.OutputMark) answers.remove(answers.size() - 1)).mark();
    }

    private JobOutputTest jump(int rank, long[] mark) {
        output.onReport(rank, new Report.ResumeOutput(mark));
        return this;
    }

    private String out() throws IOException {
        return Files.readString(folder.resolve("out"));
    }
}
