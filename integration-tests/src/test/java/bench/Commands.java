package bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The command lines that the benchmarks run. Options and arguments are split at blanks. */
final class Commands {
    static final String PESSIMIST = "-Dmpi.vprotocol=pessimist";

    private static final Path HOME = Path.of(System.getProperty("vmpi.home"));
    private static final Path TWIN = Path.of("pt2pt").toAbsolutePath();

    private Commands() {}

    static List<String> vmpi(int ranks, String options, String program) {
        return line(HOME.resolve("bin/mpirun"), "-np " + ranks + " " + options + " java " + program);
    }

    static List<String> onHead(String cluster, List<String> command) {
        return Stream.concat(Stream.of(HOME.resolve(".ci/cluster").toString(), "on", cluster, "head"), command.stream())
                .toList();
    }

    /** Runs the C twin of {@link Pt2pt} on Open MPI. */
    static List<String> openMpi(int ranks, String options, Object argument) {
        if (!Files.exists(TWIN)) {
            Run.of(List.of(
                    "mpicc.openmpi",
                    "-O2",
                    "-o",
                    TWIN.toString(),
                    HOME.resolve("integration-tests/src/test/c/pt2pt.c").toString()));
        }
        return line(
                Path.of("mpirun.openmpi"),
                "--allow-run-as-root --oversubscribe -np " + ranks + " " + options + " ./pt2pt " + argument);
    }

    private static List<String> line(Path command, String words) {
        return Stream.concat(
                        Stream.of(command.toString()), Stream.of(words.strip().split(" +")))
                .toList();
    }

    static List<String> java(String program) {
        return line(Path.of(System.getProperty("java.home"), "bin", "java"), program);
    }
}
