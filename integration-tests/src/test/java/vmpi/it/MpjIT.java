package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The older dialect, in real processes. Its programs cannot share a class path with the other's, so they lie in {@code
 * src/mpj} and are compiled here.
 */
class MpjIT {
    private static final Path SOURCES = Jobs.HOME.resolve("integration-tests/src/mpj");
    private static final Path MPJ_EXPRESS = Path.of("/usr/share/java/mpj.jar");
    private static final String TOUR = "programs.mpj.Tour";
    private static final String HABITS = "programs.mpj.Habits";
    private static final String KILLS = " --chaos rank=1,call=30 --chaos rank=0,call=130 --chaos rank=2,call=190";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void theProgramsUseEveryMemberAndPassWithNoProtocol() throws IOException {
        jobs.bin("mpjavac", arguments("-d .", sources())).succeeds();

        assertThat(ApiUsage.unused(
                        Jobs.HOME.resolve("core/mpj/target/classes/mpi"),
                        jobs.folder().resolve("programs/mpj")))
                .isEmpty();
        assertThat(mpjrun("-np 4 " + TOUR + " x y").succeeds().lines()).isEqualTo(transcript());
        assertThat(mpjrun("-np 4 programs.mpj.Beyond").endsWith(7).err()).contains("aborted with code 7");
    }

    @Test
    void ranksThatAreKilledRecoverAlone() throws IOException {
        jobs.bin("mpjavac", arguments("-d classes", sources())).succeeds();
        tool("jar", "-c", "-f", path("tour.jar"), "-e", TOUR, "-C", path("classes"), ".");

        Job job = mpjrun("-np 4 -dev niodev " + Jobs.PESSIMIST + KILLS + " -jar tour.jar x y");

        assertThat(job.recovers().lines()).isEqualTo(transcript());
        assertThat(job.err()).contains("rank 0 has recovered", "rank 1 has recovered", "rank 2 has recovered");
    }

    @Test
    @Tag("long")
    void ranksAreRestoredFromImages() throws IOException {
        jobs.bin("mpjavac", arguments("-d .", sources())).succeeds();
        Job job = mpjrun(
                "-np 4 " + Jobs.PESSIMIST + " -Dmpi.checkpoint.interval=20ms --chaos rank=0,saves=3 " + TOUR + " x y");
        assertThat(job.recovers().lines()).isEqualTo(transcript());
        assertThat(job.err()).doesNotContain("cannot save").contains("after a save");
    }

    @Test
    @Tag("long")
    void whatProgramsForMpjExpressCountOnHolds() throws IOException {
        jobs.write("Imports.java", "import mpjdev.*; import xdev.*; import xdev.niodev.*; class Imports {}");
        jobs.bin("mpjavac", arguments("-d . Imports.java", sources())).succeeds();

        assertThat(mpjrun("-np 2 " + HABITS + " 2").succeeds().lines()).containsExactly("result 42");
        assertThat(mpjrun("-np 2 -Dmpi.btl=self,tcp " + HABITS + " 2")
                        .succeeds()
                        .lines())
                .containsExactly("result 42");
        assertThat(mpjrun("-np 2 " + HABITS + " 0").endsWith(1).err())
                .contains("deadlock", "Habits.leave(Habits.java:", "rank 1 has ended");

        String kills = " -Dmpi.checkpoint.interval=20ms --chaos rank=1,call=40 --chaos rank=0,saves=3 ";
        assertThat(mpjrun("-np 2 " + Jobs.PESSIMIST + kills + HABITS + " 6")
                        .recovers()
                        .lines())
                .containsExactly("result 42");
    }

    @Test
    void classesThatAreCompiledForMpjExpressPrintTheSameUnderBoth() throws IOException {
        assumeTrue(Files.exists(MPJ_EXPRESS), "MPJ Express is not installed; Debian's package is libmpj-java");
        tool(
                "javac",
                arguments(
                        "-nowarn -d " + path(".") + " -cp " + MPJ_EXPRESS,
                        sources().filter(file -> !file.endsWith("Beyond.java"))));

        assertThat(mpjrun("-np 4 " + TOUR + " x y").succeeds().lines()).isEqualTo(transcript());
        Job peer = jobs.with("JAVA_TOOL_OPTIONS", "-Xbootclasspath/a:/usr/share/java/log4j-1.2.jar")
                .start("/usr/bin/mpjrun", "-np", "4", "-dev", "multicore", TOUR, "x", "y");
        assertThat(peer.succeeds().lines()).containsSequence(transcript());
    }

    @ParameterizedTest
    @CsvSource({"Rank(), mpjavac, mpijavac", "getRank(), mpijavac, mpjavac"})
    void theWrongDialectsCommandsNameTheRightOnes(String call, String compiler, String wrongCompiler)
            throws IOException {
        jobs.write("Main.java", """
                class Main {
                    public static void main(String[] args) throws Exception {
                        int size = Integer.parseInt(args[1]);
                        mpi.MPI.Init(args);
                        System.out.println(mpi.MPI.COMM_WORLD.%s + size);
                    }
                }
                """.formatted(call));

        assertThat(jobs.bin(wrongCompiler, "Main.java").endsWith(1).err()).contains("compile it with " + compiler);
        jobs.bin(compiler, "Main.java").succeeds();
        if (compiler.equals("mpijavac")) {
            assertThat(jobs.bin("mpjrun", "-np", "1", "Main").endsWith(1).err()).contains("run it with mpirun");
        } else {
            assertThat(jobs.bin("mpirun", "-np", "1", "java", "Main", "-", "7")
                            .succeeds()
                            .lines())
                    .containsExactly("7");
        }
    }

    private Job mpjrun(String words) {
        return jobs.bin("mpjrun.sh", ("-XX:TieredStopAtLevel=1 " + words).split(" "));
    }

    private String path(String name) {
        return jobs.folder().resolve(name).toString();
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private static String[] arguments(String options, Stream<String> files) {
        return Stream.concat(Stream.of(options.split(" ")), files).toArray(String[]::new);
    }

    private static Stream<String> sources() {
        return Stream.of(SOURCES.resolve("java/programs/mpj").toFile().listFiles())
                .map(String::valueOf);
    }

    /** What MPJ Express 0.44 prints. */
    private static List<String> transcript() throws IOException {
        return Files.readAllLines(SOURCES.resolve("resources/tour.txt"));
    }
}
