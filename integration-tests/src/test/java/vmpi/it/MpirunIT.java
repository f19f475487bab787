package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;
import static vmpi.it.Jobs.PROGRAMS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Endings;
import programs.Hold;
import programs.Surroundings;

/** The ways in which people start a job. */
class MpirunIT {
    private static final String HELLO = """
            package app;
            import mpi.*;
            public class Hello {
                public static void main(String[] args) throws MPIException {
                    MPI.Init(args);
                    System.out.println("hello " + MPI.COMM_WORLD.getRank());
                    MPI.Finalize();
                }
            }
            """;

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void ranksGetTheirVariablesFolderAndArgumentsAsTyped() throws IOException {
        jobs.write("a folder/file", "");
        Job job = jobs.bin(
                "mpiexec",
                "--n",
                "2",
                "-x",
                "GIVEN=a b",
                "--wdir",
                "a folder",
                "-tag-output",
                "--oversubscribe",
                "--allow-run-as-root",
                "java",
                "-cp",
                PROGRAMS,
                "programs/Surroundings",
                "$HOME",
                "it's",
                "-np");
        assertThat(job.succeeds().lines())
                .containsExactlyInAnyOrder(
                        "[1,0]<stdout>:0/2 0,2,0,2 a b a folder [$HOME, it's, -np]",
                        "[1,1]<stdout>:1/2 1,2,1,2 a b a folder [$HOME, it's, -np]");
        assertThat(job.err()).isEmpty();
    }

    @Test
    @Tag("long")
    void theProgramMayBeAClassAJarAModuleASourceFileOrAScript() throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        jobs.write("app/Hello.java", HELLO);
        jobs.write("old/mpi/MPI.java", "package mpi; public class MPI {}");
        jobs.write("run.sh", "#!/bin/sh\njava -Dmpi.vprotocol=pessimist app.Hello\n");
        jobs.bin("mpijavac", "app/Hello.java").succeeds();
        jobs.start("javac", "old/mpi/MPI.java").succeeds();
        jobs.start("jar", "cfe", "hello.jar", "app.Hello", "app").succeeds();
        jobs.write("described/module-info.java", "module app {}");
        jobs.start("javac", "described/module-info.java").succeeds();
        jobs.start("jar", "cf", "module.jar", "app/Hello.class", "-C", "described", "module-info.class")
                .succeeds();
        for (String line : List.of(
                "java app.Hello",
                "java -p module.jar --add-reads app=ALL-UNNAMED -m app/app.Hello",
                "java -jar hello.jar",
                java + " -cp old:. app/Hello",
                "./run.sh",
                "java app/Hello.java")) {
            Job job = jobs.bin("mpirun", ("-np 2 " + line).split(" "));
            assertThat(job.succeeds().lines()).as(line).containsExactlyInAnyOrder("hello 0", "hello 1");
            assertThat(job.err().lines()).as(line).allMatch(text -> text.contains("protection is on"));
        }
        Job job = jobs.with("CLASSPATH", PROGRAMS).bin("mpirun", "-np", "1", "java", Surroundings.class.getName());
        assertThat(job.succeeds().out()).startsWith("0/1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Dmpi.vprotocol=pessimist java",
                "java -Dmpi.vprotocol=pessimist",
                "--mca vprotocol pessimist java"
            })
    void protectionIsAnnouncedOnceAndItsTemporaryFolderRemoved(String start) {
        Job job = jobs.bin("mpirun", ("-np 2 " + start + " -cp " + PROGRAMS + " programs.Surroundings").split(" "));
        assertThat(job.succeeds().err())
                .hasLineCount(1)
                .contains("protection is on (pessimist)", jobs.folder() + "/vmpi-job-");
        assertThat(jobs.folder()).isDirectoryNotContaining("glob:**/vmpi-job-*");
    }

    @Test
    void aNamedFolderIsPrivateKeptAndNeverOverwritten() throws IOException {
        String options = PESSIMIST + " -Dmpi.vprotocol.dir=logs";
        jobs.run(2, options, Surroundings.class).succeeds();
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(jobs.folder().resolve("logs"))))
                .isEqualTo("rwx------");
        assertThat(jobs.run(2, options, Surroundings.class).endsWith(1).err()).contains("already holds a job");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-Dmpi.vprotocol=optimist|pessimist",
                "--tag-ouptut|--tag-output",
                "-Dmpi.vprotocol.max.size=lots|mpi.vprotocol.max.size",
                "--chaos every=never|--chaos",
                "-wdir nowhere|does not exist"
            })
    void aMistakeIsNamedAndNothingRuns(String options, String hint) {
        Job job = jobs.run(2, options, Surroundings.class).endsWith(1);
        assertThat(job.err()).contains(hint).doesNotContain("Exception");
        assertThat(job.out()).isEmpty();
    }

    @Test
    void anotherMpisSettingGetsOneNote() {
        Job job = jobs.run(2, "--mca mpi_yield_when_idle 1", Surroundings.class).succeeds();
        assertThat(job.err()).hasLineCount(1).contains("mpi_yield_when_idle");
    }

    @Test
    void theExampleProtocolTracesEachCall() {
        Job job = jobs.run(2, "--mca vprotocol example", Endings.class, "none").succeeds();
        assertThat(job.err()).contains("recv", "send").doesNotContain("protection is on");
    }

    /** The JVM would ignore the hints in silence if the build did not rename them, or the jar left the boot class path. */
    @Test
    void theJitObeysTheHintsOnTheMessagePath() {
        Job job = jobs.bin(
                "mpirun",
                "-np",
                "1",
                "java",
                "-Xbatch",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+PrintInlining",
                "-cp",
                PROGRAMS,
                "Heat",
                "8",
                "2000",
                "1000");
        assertThat(job.succeeds().lines())
                .anyMatch(line -> line.contains(" vmpi.") && line.contains("don't inline by annotation"));
    }

    @Test
    void twoJobsRunAtOnce() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job first = jobs.run(2, PESSIMIST, Endings.class, "none").awaitLines(2);
        Job second = jobs.run(2, "", Endings.class, "none").awaitLines(2);
        jobs.open(Hold.MIDDLE);
        assertThat(first.succeeds().lines())
                .hasSize(6)
                .containsExactlyInAnyOrderElementsOf(second.succeeds().lines());
    }

    @Test
    void plainJavaRunsOneRankAndSaysHowToProtectIt() {
        String classPath = Jobs.HOME.resolve("recovery/target/lib/vmpi.jar") + ":" + PROGRAMS;
        Job plain =
                jobs.start("java", "-cp", classPath, "programs.Surroundings").succeeds();
        assertThat(plain.out()).startsWith("0/1");
        assertThat(plain.err()).isEmpty();
        Job logged = jobs.start("java", PESSIMIST, "-cp", classPath, "programs.Surroundings")
                .succeeds();
        assertThat(logged.err()).contains("only mpirun can restart", "mpirun -np 1 java " + PESSIMIST + " -cp ");
    }
}
