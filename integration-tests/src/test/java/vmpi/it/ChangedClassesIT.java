package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Hold;

/** A job does not go on from its logs with another program, unless the user says so. */
class ChangedClassesIT {
    /** Aa and BB have one hash. The plug-ins have one name. Two classes have no file, or none that stays. */
    private static final String MAIN = """
            import java.lang.invoke.MethodHandles;
            import java.net.*;
            import java.nio.file.*;
            public class Main {
                public static void main(String[] args) throws Exception {
                    mpi.MPI.Init(args);
                    MethodHandles.lookup().defineClass(Files.readAllBytes(Path.of("spare/Defined.class")));
                    if (!vmpi.Checkpoint.restore()) {
                        new Early();
                        new Aa();
                        load("one", "Plugin");
                        load("two", "Plugin");
                        Path made = Files.copy(Path.of("spare/Made.class"), Path.of("made/Made.class"));
                        load("made", "Made");
                        Files.delete(made);
                        vmpi.Checkpoint.save();
                    }
                    new BB();
                    mpi.MPI.COMM_WORLD.barrier();
                    System.out.println("up");
                    programs.Hold.pass("middle");
                    mpi.MPI.COMM_WORLD.barrier();
                    mpi.MPI.Finalize();
                }
                static void load(String folder, String name) throws Exception {
                    new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()}).loadClass(name);
                }
            }
            class Aa {}
            class BB {}
            """;

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void aChangedOrMissingClassStopsTheJobUntilItIsBackOrAccepted() throws IOException {
        Job job = start(Jobs.PESSIMIST);
        List<String> kept = checkpoints();
        packEarly(2);
        assertThat(job.kill(0).endsWith(1).err())
                .contains(
                        "the class file of Early has changed",
                        "--accept-changed-classes",
                        "Continue with: mpirun --resume");

        packEarly(1);
        compile("two", "Plugin", 3);
        assertThat(resume().endsWith(1).err()).contains("the class file of Plugin in ", "two has changed");
        compile("two", "Plugin", 2);

        Path main = jobs.folder().resolve("app/Main.class");
        Path away = Files.move(main, main.resolveSibling("away"));
        assertThat(resume().endsWith(1).err()).contains("the class file of Main is missing");
        assertThat(resume("--accept-changed-classes").endsWith(1).err()).contains("cannot load its main class");
        Files.move(away, main);
        assertThat(checkpoints()).isEqualTo(kept);

        packEarly(2);
        Job accepted = resume("--accept-changed-classes").awaitErr("rank 0 has re");
        packEarly(1);
        assertThat(accepted.kill(0).endsWith(1).err()).contains("the class file of Early has changed");
        packEarly(2);
        jobs.open(Hold.MIDDLE);
        assertThat(resume().succeeds().err()).contains("has recovered").doesNotContain("whole job");
    }

    @Test
    void unchangedClassesRaiseNoAlarmAndARestartOfTheWholeJobChecksThemToo() throws IOException {
        Job job = start("-Dmpi.vprotocol=sender-based");
        job.kill(0).awaitErr("rank 0 has re");
        packEarly(2);
        Files.delete(jobs.folder().resolve("logs/rank-0/ledger"));
        assertThat(job.kill(0).endsWith(1).err())
                .containsSubsequence(
                        "rank 0 has re", "restarting the whole job", "the class file of Early has changed");
    }

    private Job start(String protocol) throws IOException {
        packEarly(1);
        compile("one", "Plugin", 1);
        compile("two", "Plugin", 2);
        compile("spare", "Made", 1);
        compile("spare", "Defined", 1);
        Files.createDirectory(jobs.folder().resolve("made"));
        String path = at("app") + ":" + at("early.jar") + ":" + Jobs.PROGRAMS;
        String vmpi = Jobs.HOME.resolve("recovery/target/lib/vmpi.jar").toString();
        tool(
                "javac",
                "-cp",
                path + ":" + vmpi,
                "-d",
                at("app"),
                jobs.write("src/Main.java", MAIN).toString());
        jobs.close(Hold.MIDDLE);
        return jobs.bin("mpirun", "-np", "1", protocol, "-Dmpi.vprotocol.dir=logs", "java", "-cp", path, "Main")
                .awaitOut("up");
    }

    private Job resume(String... options) {
        return jobs.bin(
                "mpirun",
                Stream.concat(Stream.of("--resume", "logs"), Stream.of(options)).toArray(String[]::new));
    }

    private void packEarly(int version) throws IOException {
        compile("packed", "Early", version);
        tool("jar", "cf", at("early.jar"), "-C", at("packed"), ".");
    }

    private void compile(String folder, String name, int version) throws IOException {
        Path source =
                jobs.write("src/" + name + ".java", "public class " + name + " { int version = " + version + "; }");
        tool("javac", "-proc:none", "-cp", at(folder), "-d", at(folder), source.toString());
    }

    private List<String> checkpoints() {
        List<String> names = Stream.of(
                        jobs.folder().resolve("logs/rank-0").toFile().list())
                .filter(name -> name.startsWith("checkpoint-"))
                .toList();
        assertThat(names).isNotEmpty();
        return names;
    }

    private String at(String name) {
        return jobs.folder().resolve(name).toString();
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
