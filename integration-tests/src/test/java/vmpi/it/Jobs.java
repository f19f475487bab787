package vmpi.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import vmpi.memory.FileRemoval;

/** Starts the commands in {@code bin/} for one test, in a folder of its own, and leaves nothing of them behind. */
public final class Jobs implements BeforeEachCallback, AfterEachCallback {
    public static final Path HOME = Path.of(System.getProperty("vmpi.home"));

    /** The class path of the examples, and of the programs in the package {@code programs}. */
    public static final String PROGRAMS = HOME.resolve("integration-tests/target/test-classes") + ":"
            + HOME.resolve("integration-tests/target/classes");

    public static final String PESSIMIST = "-Dmpi.vprotocol=pessimist";

    private final List<Job> started = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Path folder;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        folder = Files.createTempDirectory("vmpi-it");
        environment.clear();
        environment.put("TMPDIR", folder.toString());
        environment.put("PATH", System.getProperty("java.home") + "/bin:" + System.getenv("PATH"));
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        started.forEach(Job::close);
        started.clear();
        FileRemoval.delete(folder);
    }

    /** The commands' working directory, and their temporary one. */
    public Path folder() {
        return folder;
    }

    /** Sets a variable for the commands that start from now on. */
    public Jobs with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** Starts {@code mpirun -np RANKS OPTIONS java -cp ... PROGRAM ARGUMENTS}. The options are split at blanks. */
    public Job run(int ranks, String options, Class<?> program, Object... arguments) {
        return run(ranks, options, program.getName(), arguments);
    }

    /** Runs a class by its name, as an example's must be. */
    public Job run(int ranks, String options, String program, Object... arguments) {
        List<String> words = new ArrayList<>(List.of("-np", String.valueOf(ranks)));
        Arrays.stream(options.split(" ")).filter(word -> !word.isEmpty()).forEach(words::add);
        words.addAll(List.of("java", "-XX:TieredStopAtLevel=1", "-cp", PROGRAMS, program));
        Arrays.stream(arguments).map(String::valueOf).forEach(words::add);
        return bin("mpirun", words.toArray(String[]::new));
    }

    public Job bin(String command, String... arguments) {
        return start(
                Stream.concat(Stream.of(HOME.resolve("bin").resolve(command).toString()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    public Job start(String... command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().remove("CLASSPATH");
        builder.environment().putAll(environment);
        try {
            Job job = new Job(builder, folder.resolve(".job-" + started.size()));
            started.add(job);
            return job;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes an executable file into the folder. */
    public Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        return file;
    }

    /** Holds the programs back at a {@link programs.Hold}. */
    public void close(String gate) throws IOException {
        write(gate + ".closed", "");
    }

    public void open(String gate) throws IOException {
        Files.delete(folder.resolve(gate + ".closed"));
    }
}
