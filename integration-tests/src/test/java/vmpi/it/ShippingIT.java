package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.HOME;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users are given: the archive, the jar and the commands. {@code .ci/ship} tries a clone and a Maven project. */
class ShippingIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    @Tag("long")
    void theArchiveRunsTheDemoAnywhereAndQuietly() throws IOException {
        Path script = jobs.write("unpack", """
                set -eu
                mkdir 'a b' path scratch
                tar -xzf "$1"/recovery/target/vmpi-*.tar.gz -C 'a b' --strip-components=1
                test -f 'a b/LICENSE' && test -f 'a b/docs/running.md' && test -f 'a b/lib/mpj.jar'
                ln -s "$PWD/a b/bin/demo" path/vmpi-demo
                chmod 755 . && chmod 777 scratch && chmod -R a-w 'a b'
                trap 'chmod -R u+w "a b"; rm -r "a b" path' EXIT
                user=
                [ "$(id -u)" != 0 ] || user='setpriv --reuid=65534 --regid=65534 --clear-groups'
                XDG_CACHE_HOME=$PWD/scratch TMPDIR=$PWD/scratch PATH=$PWD/path:$PATH $user vmpi-demo
                test -f scratch/vmpi/class-data/*/rank.jsa
                rm -rf scratch/vmpi
                """);

        Job demo = jobs.start("sh", script.toString(), HOME.toString()).succeeds();

        assertThat(demo.out()).contains("The two runs agree");
        assertThat(demo.err().lines())
                .allMatch(line -> line.startsWith("vmpi: "))
                .noneMatch(line -> line.contains("building"));
    }

    @Test
    void theArchiveServesAsMpjHome() throws IOException {
        jobs.write("Old.java", """
        import java.io.*;
        import mpi.*;
        public class Old {
            public static void main(String[] args) {
                MPI.Init(args);
                System.out.println(new File("r").getName() + MPI.COMM_WORLD.Rank() + " " + String.join(" ", args));
                MPI.Finalize();
            }
        }
        """);
        jobs.start(
                        "sh",
                        "-c",
                        "mkdir home && tar -xzf \"$0\"/recovery/target/vmpi-*.tar.gz -C home --strip-components=1",
                        HOME.toString())
                .succeeds();
        jobs.start("javac", "-cp", "home/lib/mpj.jar", "Old.java").succeeds();

        Job started = jobs.start(
                "java",
                "-jar",
                "home/lib/starter.jar",
                "--add-opens",
                "java.base/java.lang=ALL-UNNAMED",
                "Old",
                "x",
                "-np",
                "2");
        assertThat(started.succeeds().lines()).containsExactlyInAnyOrder("r0 0 2 smpdev x", "r1 1 2 smpdev x");
        Job bare = jobs.start("java", "-jar", "home/lib/vmpi.jar", "-np", "2", "java", PESSIMIST, "Old", "-mpi");
        assertThat(bare.succeeds().lines()).containsExactlyInAnyOrder("r0 -mpi", "r1 -mpi");
        assertThat(jobs.start("java", "-cp", "home/lib/vmpi.jar:.", "Old")
                        .endsWith(1)
                        .err())
                .contains("vmpi's mpj.jar")
                .doesNotContain("NoSuchMethodError");
        assertThat(jobs.start("java", "-cp", "home/lib/mpj.jar:" + Jobs.PROGRAMS, "Heat")
                        .endsWith(1)
                        .err())
                .contains("vmpi's vmpi.jar");
    }

    @Test
    void theJarClashesWithNoLibrary() throws IOException {
        try (ZipFile jar =
                new ZipFile(HOME.resolve("recovery/target/lib/vmpi.jar").toFile())) {
            assertThat(jar.stream()
                            .map(ZipEntry::getName)
                            .filter(name -> name.endsWith(".class") || name.matches("META-INF/services/.+")))
                    .contains("mpi/MPI.class", "vmpi/testing/RunningJob.class")
                    .filteredOn(name -> !name.matches("v?mpi/.*|META-INF/services/vmpi\\..*"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpirun", "mpiexec", "mpjrun", "mpijavac", "mpjavac", "mpiinfo", "vdump", "demo", "bench"})
    void everyCommandHasHelpAndAVersion(String command) {
        Job help = jobs.bin(command, "--help");
        assertThat(jobs.bin(command, "--version").succeeds().out()).matches("vmpi \\d\\S+\n");
        assertThat(help.succeeds().out()).contains("Usage: " + command.replace("mpiexec", "mpirun"));
    }

    @Test
    void theManualHasEverySettingThatMpiinfoLists() throws IOException {
        Job info = jobs.bin("mpiinfo").succeeds();
        assertThat(info.out()).contains("pessimist", "shm", "monotonic");
        List<String> settings = info.lines().stream()
                .filter(line -> line.startsWith("mpi."))
                .map(line -> "`" + line.substring(0, line.indexOf(' ')) + "`")
                .toList();

        assertThat(settings).hasSizeGreaterThan(15);
        assertThat(Files.readString(HOME.resolve("docs/settings.md"))).contains(settings);
        assertThat(jobs.bin("mpiinfo", "mpi.vprotocl").endsWith(1).err()).contains("Did you mean mpi.vprotocol?");
    }

    @Test
    void aProtocolIsLoadedFromTheClassPath() throws IOException {
        Path source = HOME.resolve("examples/protocol");
        jobs.bin(
                        "mpijavac",
                        "-d",
                        "out",
                        source.resolve("Counting.java").toString(),
                        HOME.resolve("examples/Primes.java").toString())
                .succeeds();

        Job job = jobs.bin(
                "mpirun", "-np", "2", "java", "-Dmpi.vprotocol=counting", "-cp", "out:" + source, "Primes", "3");

        assertThat(job.succeeds().err()).contains("rank 0 has sent 24 bytes", "rank 1 has sent 64 bytes");
        assertThat(Files.readString(HOME.resolve("docs/protocols.md")))
                .contains(Files.readString(source.resolve("Counting.java")));
    }
}
