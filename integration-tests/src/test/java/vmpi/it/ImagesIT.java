package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Hold;
import programs.images.Ballast;
import programs.images.Borrower;
import programs.images.Stroller;
import programs.images.Torrent;

/** What users see of images: when they are saved, what they bound, and what happens when one cannot be saved or read. */
class ImagesIT {
    private static final String KEPT = PESSIMIST + " -Dmpi.vprotocol.dir=logs";
    private static final String OFTEN = " -Dmpi.checkpoint.interval=100ms";
    private static final Object[] TORRENT = {100_000, 400};

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void anUnchangedProgramStaysProtectedThroughManyTimesItsQuotaAndIsReplayedOffline() throws IOException {
        String unharmed = jobs.run(2, "", Torrent.class, TORRENT).succeeds().out();
        jobs.close(Hold.END);
        Job job = jobs.run(2, KEPT + " -Dmpi.vprotocol.max.size=8m", Torrent.class, TORRENT);
        job.awaitLines(150).kill(0).awaitLines(300).kill(0, 1);
        jobs.open(Hold.END);
        assertThat(job.recovers().out()).isEqualTo(unharmed);
        assertThat(job.err()).doesNotContain("full");
        assertThat(Files.getPosixFilePermissions(newestImage()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        String replayed =
                jobs.bin("mpirun", "--replay", "logs", "--rank", "0").succeeds().out();
        assertThat(unharmed).endsWith(replayed).hasSizeGreaterThan(2 * replayed.length());
        assertThat(replayed).contains("round 399");
    }

    @Test
    void imagesHoldTheMemoryThatCallsAreUsingAndNotWhatIsKeptForLater() throws IOException {
        int bytes = 1 << 20;
        String unharmed =
                jobs.run(3, "", Borrower.class, bytes, 40, 0).succeeds().out();
        String kills = " --chaos rank=1,saves=2 --chaos rank=0,saves=4 --chaos rank=2,saves=5";
        Job job = jobs.run(3, KEPT + OFTEN + kills, Borrower.class, bytes, 40, 100);

        assertThat(job.recovers().out()).isEqualTo(unharmed);
        assertThat(job.err()).doesNotContain("whole job", "cannot save");
        assertThat(Files.size(newestImage())).isBetween((long) bytes, bytes + bytes / 4L);
    }

    @ParameterizedTest
    @CsvSource({"nowhere, has recovered", "heap, too seldom", "direct, too seldom", "file, too seldom"})
    void aSmallLogIsWorthOnlyASaveThatWritesLess(String ballast, String outcome) {
        Job job = jobs.run(2, PESSIMIST + " --chaos rank=0,saves=1", Ballast.class, ballast);

        assertThat(job.succeeds().err()).contains(outcome);
    }

    @Test
    void chaosCountsTheCallsThatAnImageHasSkipped() {
        String kills = " --chaos rank=0,saves=1 --chaos rank=0,call=90 --chaos rank=0,call=100";
        Job job = jobs.run(1, PESSIMIST + OFTEN + kills, Stroller.class, 100, 20);

        assertThat(job.recovers().err()).contains("after a save", "at its call 90", "at its call 100");
    }

    @Test
    void oneSettingTurnsImagesOff() {
        String options = PESSIMIST + " -Dmpi.vprotocol.max.size=8m -Dmpi.checkpoint.images=false";
        assertThat(jobs.run(2, options, Torrent.class, TORRENT).succeeds().err())
                .contains("log is full");
    }

    @Test
    @Tag("long")
    void aDamagedImageFallsBackAndAnotherKindOfJvmIsRefused() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job first = jobs.run(2, KEPT + " -Dmpi.vprotocol.max.size=8m", Torrent.class, TORRENT)
                .awaitOut("round 200");
        first.handle().destroyForcibly();
        first.status();
        jobs.open(Hold.MIDDLE);

        Job refused = jobs.with("JDK_JAVA_OPTIONS", "-XX:-UseCompressedOops").bin("mpirun", "--resume", "logs");
        assertThat(refused.endsWith(1).err()).contains("cannot restore its image", "references of 8 bytes");

        Damage.apply("flip", jobs.folder(), "logs/rank-0/" + newestImage().getFileName());
        Job resumed = jobs.with("JDK_JAVA_OPTIONS", "").bin("mpirun", "--resume", "logs");
        assertThat(resumed.succeeds().err()).contains("is damaged", "has recovered");
        assertThat((first.out() + resumed.out()).lines()).hasSize(400).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "socket, 'it holds a socket, at the static field Stroller.RESOURCES > ArrayList.elementData > [0]'",
        "thread, 'the thread \"bystander\" is at work'",
        "timer, 'the thread \"waiter\" is at work'"
    })
    void whatCannotBeSavedIsNamedOnceAndPostponesTheSave(String quirk, String reason) {
        Job job = jobs.run(1, PESSIMIST + OFTEN + " --chaos rank=0,saves=1", Stroller.class, 60, 100, quirk)
                .recovers();
        assertThat(job.err()).containsOnlyOnce("cannot save an image").contains(reason, "quota");
        assertThat(job.err().indexOf("cannot save")).isLessThan(job.err().indexOf("after a save"));
        assertThat(job.lines()).hasSize(60);
    }

    /** There are two kills, since one that comes right after a save leaves nothing to replay. */
    @ParameterizedTest
    @ValueSource(strings = {"race", "race,spawn", "race,synchronous"})
    @Tag("long")
    void aJobThatCannotBeReplayedGoesBackToImagesThatAgree(String quirk) {
        Job job = jobs.run(
                        2,
                        KEPT + " -Dmpi.checkpoint.interval=1500ms --chaos rank=1,call=170 --chaos rank=1,call=190",
                        Stroller.class,
                        200,
                        15,
                        quirk)
                .succeeds();
        assertThat(job.err()).contains("diverged", "restarting the whole job from its checkpoints");
        assertThat(job.lines()).hasSize(quirk.contains("synchronous") ? 201 : 200);
    }

    @Test
    void aSynchronousSendThatWaitsIsSavedToo() {
        Job job = jobs.run(2, PESSIMIST + OFTEN + " --chaos rank=1,call=140", Stroller.class, 150, 15, "synchronous")
                .recovers();
        assertThat(job.err()).containsPattern("its replay of \\d\\d? calls").doesNotContain("cannot save");
        assertThat(job.lines()).hasSize(151).endsWith("got 150");
    }

    @Test
    void signalsSaveAndTheStatusShowsIt() throws IOException {
        Job job = jobs.run(2, KEPT, Stroller.class, 400, 10, "spawn").awaitOut("step 5:");
        Job.signal("USR1", job.handle());
        job.awaitThat("every rank's image", () -> status("--json").split("\"number\":1,", -1).length == 4);
        assertThat(status()).containsPattern("2 +running +\\S+ +[\\d.]+ KiB, \\d+ s old .* a replay of \\d+ calls");

        Job.signal("TERM", job.handle());
        assertThat(job.endsWith(143).err()).contains("the ranks save before the job stops");
        assertThat(status()).contains("cut short", "stopped");
        Job resumed = jobs.bin("mpirun", "--resume", "logs").recovers();
        assertThat(resumed.err().lines().filter(line -> line.contains("has recovered")))
                .hasSize(3)
                .allMatch(line -> line.contains("0 calls and 0 messages"));
        assertThat((job.out() + resumed.out()).lines()).hasSize(400).doesNotHaveDuplicates();
        assertThat(jobs.bin("vdump", "messages", "--rank", "0", "--number", "0", "logs")
                        .succeeds()
                        .out())
                .contains("#0");
    }

    private String status(String... options) {
        return jobs.bin(
                        "vdump",
                        Stream.concat(Stream.of("status", "logs"), Stream.of(options))
                                .toArray(String[]::new))
                .succeeds()
                .out();
    }

    private Path newestImage() throws IOException {
        try (Stream<Path> files = Files.list(jobs.folder().resolve("logs/rank-0"))) {
            return files.filter(file -> file.getFileName().toString().matches("checkpoint-\\d+"))
                    .max(Comparator.comparingInt(
                            file -> Integer.parseInt(file.toString().replaceAll(".*-", ""))))
                    .orElseThrow();
        }
    }
}
