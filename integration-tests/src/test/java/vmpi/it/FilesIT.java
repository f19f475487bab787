package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import programs.Hold;
import programs.files.Bookkeeper;
import programs.files.Clerk;
import programs.files.Diarist;
import programs.files.Oddities;

/** What a program does to plain files happens once, with real processes. */
class FilesIT {
    private static final String SENDER_BASED = "-Dmpi.vprotocol=sender-based";
    private static final String ALONE = " -Dmpi.recovery.fallback=stop";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    private final FileTrees trees = new FileTrees(jobs);

    @ParameterizedTest
    @ValueSource(strings = {PESSIMIST, SENDER_BASED})
    @Tag("long")
    void everyKindOfOperationHappensOnce(String protocol) throws IOException {
        Object[] clerk = {"work", 24, trees.bigInput("input")};
        String unharmed =
                trees.run("unharmed", 2, "", Clerk.class, clerk).succeeds().out();
        String chaos = " --chaos rank=0,call=1 --chaos rank=1,call=23 --chaos rank=0,call=34 --chaos rank=0,call=50";
        Job job = trees.run("harmed", 2, protocol + ALONE + chaos + " -Dmpi.vprotocol.dir=logs", Clerk.class, clerk);
        assertThat(job.recovers().out()).isEqualTo(unharmed);
        assertThat(trees.read("harmed")).isEqualTo(trees.read("unharmed"));

        Files.move(jobs.folder().resolve("harmed"), jobs.folder().resolve("moved"));
        Files.createDirectory(jobs.folder().resolve("harmed"));
        assertThat(jobs.bin("mpirun", "--replay", "logs", "--rank", "0")
                        .succeeds()
                        .out())
                .isEqualTo(unharmed);
        assertThat(jobs.folder().resolve("harmed")).isEmptyDirectory();
    }

    @Test
    void aRankThatFlightRecorderProfilesRecoversAlone() throws IOException {
        String unharmed = trees.run("unharmed", 2, "", Bookkeeper.class, "books", 40)
                .succeeds()
                .out();
        Path recordings = Files.createDirectory(jobs.folder().resolve("recordings"));
        Path flags = Files.write(
                jobs.folder().resolve("flags"),
                List.of(
                        "-XX:FlightRecorderOptions=repository=" + jobs.folder().resolve("scratch"),
                        "-XX:StartFlightRecording=filename=" + recordings));
        String options = PESSIMIST + ALONE + " --chaos rank=0,call=20 -x JDK_JAVA_OPTIONS=@" + flags;
        assertThat(trees.run("harmed", 2, options, Bookkeeper.class, "books", 40)
                        .recovers()
                        .out())
                .isEqualTo(unharmed);
        assertThat(trees.read("harmed")).isEqualTo(trees.read("unharmed"));
        assertThat(recordings.toFile().listFiles()).hasSize(2).allMatch(file -> file.length() > 0);
    }

    @Test
    @Tag("long")
    void aResumedJobGoesOnWithItsFiles() throws IOException {
        String unharmed = trees.run("unharmed", 2, "", Bookkeeper.class, "books", 200)
                .succeeds()
                .out();
        Job first =
                trees.run("harmed", 2, PESSIMIST + ALONE + " -Dmpi.vprotocol.dir=logs", Bookkeeper.class, "books", 200);
        Job.signal("TERM", first.awaitLines(35).handle());
        String shown = first.endsWith(143).out();
        assertThat(shown + jobs.bin("mpirun", "--resume", "logs").recovers().out())
                .isEqualTo(unharmed);
        assertThat(trees.read("harmed")).isEqualTo(trees.read("unharmed"));
    }

    @Test
    void whatIsBufferedAtASaveIsWrittenOnceOrTheSaveIsRefused() throws IOException {
        Object[] books = {"books", 45, "none", "gzip", "late", "reader"};
        String unharmed =
                trees.run("unharmed", 4, "", Bookkeeper.class, books).succeeds().out();
        Job job =
                trees.run("harmed", 4, PESSIMIST + ALONE + killEach(4, 28) + killEach(1, 37), Bookkeeper.class, books);
        assertThat(job.recovers().out()).isEqualTo(unharmed);
        assertThat(trees.read("harmed")).isEqualTo(trees.read("unharmed"));
        assertThat(job.err())
                .doesNotContain("rank 0's save")
                .containsPattern("rank 1's save is refused: .*steps.gz")
                .containsPattern("rank 2's save is refused: .*later")
                .containsPattern("rank 3's save is refused: .*input");
    }

    @Test
    @Tag("long")
    void loggersRollTheirFilesAsInAnUnharmedRun() throws IOException {
        trees.run("unharmed", 4, "", Diarist.class, "logs", 90, 0, false).succeeds();
        Job job = trees.run("harmed", 4, SENDER_BASED + ALONE + killEach(4, 77), Diarist.class, "logs", 90, 30, false);
        assertThat(job.recovers().err()).doesNotContain("refused");
        assertThat(trees.read("harmed")).isEqualTo(trees.read("unharmed")).hasSizeGreaterThan(16);
    }

    @Test
    @Tag("long")
    void loggersRepeatTheirTimeStamps() throws IOException {
        trees.run("timed", 4, PESSIMIST + ALONE + killEach(4, 40), Diarist.class, "logs", 50, 0, true)
                .recovers();
        assertThat(String.join("", trees.read("timed").values()).lines().filter(line -> line.contains(" step 30 ")))
                .hasSize(4);
    }

    @Test
    void ranksThatShareAWritableMappingAllRestart() {
        Job job = jobs.run(2, PESSIMIST + " --chaos rank=1,call=20", Oddities.class, "mapping")
                .succeeds();
        assertThat(job.err())
                .contains("for writing", "restarting the whole job")
                .doesNotContain("has recovered");
        assertThat(job.lines()).containsExactly("counted 40", "counted 40");
    }

    @Test
    void aRankThatWatchesAFolderRestartsTheJobRatherThanWaitForOldEvents() {
        Job job = jobs.run(2, PESSIMIST + " --chaos rank=1,call=20", Oddities.class, "watch")
                .succeeds();
        assertThat(job.err()).contains("inbox-1 with a WatchService", "restarting the whole job");
        assertThat(job.lines()).containsExactly("found letter", "found letter");
    }

    @Test
    void aFileThatWouldMixTwoExecutionsRestartsTheJob() throws IOException {
        Job job = jobs.run(2, PESSIMIST + " --chaos rank=1,call=20", Oddities.class, "chance")
                .succeeds();
        assertThat(job.err()).containsPattern("rank 1 diverged.*secrets-1").doesNotContain("has recovered");
        List<String> secrets = Files.readAllLines(jobs.folder().resolve("secrets-1"));
        assertThat(secrets).hasSize(40).containsOnly(secrets.get(0));
    }

    @Test
    void aMissingOrChangedInputStopsTheJobUntilItIsBack() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job first = jobs.run(1, PESSIMIST + " -Dmpi.vprotocol.dir=logs", Oddities.class, "input");
        assertThat(first.endsWith(1).err()).contains("FileNotFoundException");

        Path input = trees.bigInput("input");
        Job second = jobs.bin("mpirun", "--resume", "logs").awaitOut("read");
        try (RandomAccessFile file = new RandomAccessFile(input.toFile(), "rw")) {
            file.seek(2 << 20);
            file.writeLong(0);
        }
        Files.setLastModifiedTime(input, FileTime.fromMillis(0));
        assertThat(second.kill(0).endsWith(1).err())
                .contains("input has changed")
                .doesNotContain("whole job");

        Files.delete(input);
        assertThat(jobs.bin("mpirun", "--resume", "logs").endsWith(1).err()).contains("input has gone");
        trees.bigInput("input");
        jobs.open(Hold.MIDDLE);
        assertThat(jobs.bin("mpirun", "--resume", "logs").recovers().out()).startsWith("sum ");
    }

    @Test
    void openingAnMpiFileDrawsNoneOfTheProgramsRandomNumbers() {
        jobs.run(2, PESSIMIST + ALONE + " --chaos rank=0,call=20", Oddities.class, "draws")
                .recovers();
    }

    @Test
    void aNativeLibraryThatWasUnpackedAndDeletedIsLoadedAgain() throws IOException {
        trees.run("work", 2, PESSIMIST + ALONE + " --chaos rank=0,call=20", Oddities.class, "library")
                .recovers();
        assertThat(jobs.folder().resolve("work")).isEmptyDirectory();
    }

    @Test
    void ranksThatShareFilesWithNoOrderLoseAndRepeatNothing() throws IOException {
        String chaos = " --chaos every=400ms,kills=3,seed=1";
        assertThat(trees.run("work", 2, PESSIMIST + chaos, Oddities.class, "crowd", 4000)
                        .succeeds()
                        .lines())
                .containsExactly("8000 lines, 4000 claims, count 8000");
    }

    @Test
    @Tag("long")
    void aRankTakesItsOpenFilesToAnotherHost() throws IOException {
        String unharmed = trees.run("unharmed", 2, "", Bookkeeper.class, "books", 120)
                .succeeds()
                .out();
        jobs.write("rsh", "#!/bin/sh\nexport TEST_HOST=$1\nshift\nexec sh -c \"$*\"\n");
        String hosts = " --mca plm_rsh_agent ./rsh --mca btl_tcp_if_include lo --host a,b";
        Job job = trees.run("harmed", 2, PESSIMIST + ALONE + hosts, Bookkeeper.class, "books", 120);
        job.awaitLines(25).descendants().stream()
                .filter(process -> Job.isJava(process)
                        && Job.variable(process, "TEST_HOST").equals("a"))
                .forEach(ProcessHandle::destroyForcibly);
        assertThat(job.recovers().out()).isEqualTo(unharmed);
        assertThat(job.err()).contains("host a is lost");
        assertThat(trees.read("harmed")).isEqualTo(trees.read("unharmed"));
    }

    @Test
    void onAJdkWithUnknownNativesACrashStopsTheJob() throws IOException {
        ClassWriter patched = new ClassWriter(0);
        new ClassReader("sun.nio.ch.FileKey").accept(patched, 0);
        patched.visitMethod(Opcodes.ACC_STATIC | Opcodes.ACC_NATIVE, "novelty", "()V", null, null)
                .visitEnd();
        Files.write(
                Files.createDirectories(jobs.folder().resolve("jdk/sun/nio/ch")).resolve("FileKey.class"),
                patched.toByteArray());
        String options = PESSIMIST + " -x JDK_JAVA_OPTIONS=--patch-module=java.base=jdk --chaos rank=1,call=20";
        Job job = jobs.run(2, options, Oddities.class, "chance").endsWith(1);
        assertThat(job.err())
                .containsPattern("(?s)cannot log its files.*novelty.*was killed")
                .doesNotContain("has recovered", "restarting the whole job");
    }

    private static String killEach(int ranks, int call) {
        return IntStream.range(0, ranks)
                .mapToObj(rank -> " --chaos rank=" + rank + ",call=" + (call + rank))
                .collect(Collectors.joining());
    }
}
