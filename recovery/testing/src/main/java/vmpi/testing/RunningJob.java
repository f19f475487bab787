package vmpi.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import vmpi.launch.Mpirun;
import vmpi.memory.FileRemoval;
import vmpi.os.ProcessInspector;

/**
 * A job of real processes, as a user sees it from outside. A wait throws {@link AssertionError}, with the job's output,
 * if the job ends first or after three minutes. {@link #close} ends every process. It needs Linux.
 */
public class RunningJob implements AutoCloseable {
    private static final long DEADLINE_NS = TimeUnit.MINUTES.toNanos(3);
    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int SHOWN_OUTPUT = 2000;
    private static final String RANK = "OMPI_COMM_WORLD_RANK";

    private final Process process;
    private final Path scratch;
    private final Set<ProcessHandle> seen = new HashSet<>();

    /** Starts any command, usually {@code mpirun}. Its output is kept in the folder, which {@link #close} removes. */
    protected RunningJob(ProcessBuilder command, Path scratch) throws IOException {
        this.scratch = Files.createDirectories(scratch);
        this.process = command.redirectOutput(scratch.resolve("out").toFile())
                .redirectError(scratch.resolve("err").toFile())
                .start();
    }

    /**
     * Starts a program with this JVM's Java and class path. Logs are removed by {@link #close}, unless the options name
     * a folder for them.
     *
     * @param options those of {@code mpirun}, such as {@code -Dmpi.vprotocol=pessimist}
     */
    public static RunningJob start(int ranks, List<String> options, Class<?> program, String... arguments)
            throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Path scratch = Files.createTempDirectory("vmpi-test-");
        List<String> words = new ArrayList<>(List.of(java, "-Dsun.misc.unsafe.memory.access=allow"));
        words.addAll(List.of("-Djava.io.tmpdir=" + scratch, "-cp", jar(), Mpirun.class.getName()));
        words.addAll(List.of("-np", String.valueOf(ranks)));
        words.addAll(options);
        words.addAll(List.of(java, "-cp", System.getProperty("java.class.path"), program.getName()));
        words.addAll(List.of(arguments));
        return new RunningJob(new ProcessBuilder(words), scratch);
    }

    /** Standard output so far. */
    public String out() {
        return read("out");
    }

    /** The lines of {@link #out}. */
    public List<String> lines() {
        return out().lines().toList();
    }

    /** Standard error so far, with vmpi's own messages. */
    public String err() {
        return read("err");
    }

    /** Writes to standard input, which rank 0 reads. */
    public RunningJob type(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
        return this;
    }

    public RunningJob awaitOut(String text) {
        return awaitThat("\"" + text + "\" in its output", () -> out().contains(text));
    }

    public RunningJob awaitErr(String text) {
        return awaitThat("\"" + text + "\" in its errors", () -> err().contains(text));
    }

    /** Waits for a condition, which {@code what} names in a failure. */
    public RunningJob awaitThat(String what, BooleanSupplier condition) {
        until(what, () -> condition.getAsBoolean() || !process.isAlive());
        if (!condition.getAsBoolean()) {
            throw new AssertionError("expected " + what + ", before the end of " + this);
        }
        return this;
    }

    /** Waits for the end, and returns the exit status. */
    public int status() {
        until("its end", () -> !process.isAlive());
        return process.exitValue();
    }

    /** The rank's JVM, once there is one. */
    public ProcessHandle rank(int rank) {
        List<ProcessHandle> found = new ArrayList<>();
        awaitThat("rank " + rank, () -> !found.isEmpty() || found.addAll(jvms(rank)));
        return found.get(0);
    }

    /** Sends SIGKILL to the ranks' JVMs, and returns when they are gone. */
    public RunningJob kill(int... ranks) {
        List<ProcessHandle> victims = Arrays.stream(ranks).mapToObj(this::rank).toList();
        victims.forEach(ProcessHandle::destroyForcibly);
        until("its ranks' death", () -> victims.stream().noneMatch(ProcessInspector::isRunning));
        return this;
    }

    /** The process of {@code mpirun}. */
    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** All that the command has started and that is still there. These processes end at {@link #close}. */
    public List<ProcessHandle> descendants() {
        List<ProcessHandle> all = process.descendants().toList();
        seen.addAll(all);
        return all;
    }

    @Override
    public void close() {
        descendants();
        process.destroy();
        seen.stream()
                .filter(other -> !ProcessInspector.variable(other, RANK).isEmpty())
                .forEach(ProcessHandle::destroyForcibly);
        until("its processes' end", () -> !process.isAlive() && seen.stream().noneMatch(ProcessInspector::isRunning));
        FileRemoval.deleteQuietly(scratch);
    }

    @Override
    public String toString() {
        String output = out();
        return "the job with output\n" + output.substring(Math.max(0, output.length() - SHOWN_OUTPUT))
                + "\nand errors\n" + err();
    }

    private List<ProcessHandle> jvms(int rank) {
        return descendants().stream()
                .filter(ProcessInspector::isJava)
                .filter(other -> ProcessInspector.variable(other, RANK).equals(String.valueOf(rank)))
                .toList();
    }

    private void until(String what, BooleanSupplier condition) {
        for (long startNs = System.nanoTime(); !condition.getAsBoolean(); LockSupport.parkNanos(POLL_NS)) {
            if (System.nanoTime() - startNs > DEADLINE_NS || Thread.interrupted()) {
                throw new AssertionError("waited in vain for " + what + ", from " + this);
            }
        }
    }

    private String read(String name) {
        try {
            return new String(Files.readAllBytes(scratch.resolve(name)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String jar() throws IOException {
        try {
            return Path.of(Mpirun.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
