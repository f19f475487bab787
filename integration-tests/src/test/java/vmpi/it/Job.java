package vmpi.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.awaitility.core.ConditionTimeoutException;

/** A running command, usually {@code mpirun}, as a user sees it from outside. Every wait has a deadline. */
public final class Job {
    private static final Duration DEADLINE = Duration.ofMinutes(3);
    private static final String RANK = "OMPI_COMM_WORLD_RANK";
    private static final Duration POLL = Duration.ofMillis(10);

    private final Process process;
    private final Path out;
    private final Path err;
    private final Set<ProcessHandle> seen = new HashSet<>();

    Job(ProcessBuilder builder, Path files) {
        out = Path.of(files + ".out");
        err = Path.of(files + ".err");
        try {
            process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String out() {
        return read(out, UTF_8);
    }

    public List<String> lines() {
        return out().lines().toList();
    }

    public String err() {
        return read(err, UTF_8);
    }

    public Job type(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
        return this;
    }

    public Job awaitOut(String text) {
        return awaitThat("\"" + text + "\" in its output", () -> out().contains(text));
    }

    public Job awaitErr(String text) {
        return awaitThat("\"" + text + "\" in its errors", () -> err().contains(text));
    }

    public Job awaitLines(int count) {
        return awaitThat(count + " lines", () -> lines().size() >= count);
    }

    /** Fails at once if the command ends first. */
    public Job awaitThat(String what, BooleanSupplier condition) {
        until(what, () -> condition.getAsBoolean() || !process.isAlive());
        assertThat(condition.getAsBoolean())
                .as("%s, before the end of%n%s", what, this)
                .isTrue();
        return this;
    }

    /** Waits for the end. */
    public int status() {
        until("its end", () -> !process.isAlive());
        return process.exitValue();
    }

    public Job succeeds() {
        return endsWith(0);
    }

    public Job endsWith(int status) {
        assertThat(status()).as("the status of%n%s", this).isEqualTo(status);
        return this;
    }

    /** As {@link #succeeds}, with at least one rank replayed and no fallback. */
    public Job recovers() {
        assertThat(succeeds().err()).contains("has recovered").doesNotContain("whole job", "warning");
        return this;
    }

    /** The rank's JVM, once there is one. */
    public ProcessHandle rank(int rank) {
        List<ProcessHandle> found = new ArrayList<>();
        awaitThat("rank " + rank, () -> !found.isEmpty() || found.addAll(jvms(rank)));
        return found.get(0);
    }

    /** Sends SIGKILL to the ranks' JVMs, and returns when they are gone. */
    public Job kill(int... ranks) {
        List<ProcessHandle> victims = Arrays.stream(ranks).mapToObj(this::rank).toList();
        victims.forEach(ProcessHandle::destroyForcibly);
        until("its ranks' death", () -> victims.stream().noneMatch(Job::isRunning));
        return this;
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** All that the command has started and that is still there. These processes end with the test. */
    public List<ProcessHandle> descendants() {
        List<ProcessHandle> all = process.descendants().toList();
        seen.addAll(all);
        return all;
    }

    public static void signal(String name, ProcessHandle target) throws IOException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + target.pid()).start();
        assertThat(kill.onExit().join().exitValue()).isZero();
    }

    public static boolean isJava(ProcessHandle process) {
        return process.info().command().orElse("").endsWith("/java");
    }

    /** A zombie has ended, though nobody may be there to reap it. */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && !procFile(process, "cmdline").isEmpty();
    }

    /** The value of a variable in a process's environment; empty if it has none. */
    public static String variable(ProcessHandle process, String name) {
        return procFile(process, "environ")
                .replace('\0', '\n')
                .lines()
                .filter(entry -> entry.startsWith(name + "="))
                .map(entry -> entry.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    void close() {
        descendants();
        process.destroy();
        seen.stream().filter(other -> !variable(other, RANK).isEmpty()).forEach(ProcessHandle::destroyForcibly);
        until("its processes' end", () -> !process.isAlive() && seen.stream().noneMatch(Job::isRunning));
    }

    @Override
    public String toString() {
        String output = out();
        return "the job with output\n" + output.substring(Math.max(0, output.length() - 2000)) + "\nand errors\n"
                + err();
    }

    private List<ProcessHandle> jvms(int rank) {
        return descendants().stream()
                .filter(Job::isJava)
                .filter(other -> variable(other, RANK).equals(String.valueOf(rank)))
                .toList();
    }

    private void until(String what, Callable<Boolean> condition) {
        try {
            await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(POLL)
                    .atMost(DEADLINE)
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("waited in vain for " + what + ", from " + this, e);
        }
    }

    private static String procFile(ProcessHandle process, String name) {
        try {
            return read(Path.of("/proc/" + process.pid(), name), ISO_8859_1);
        } catch (UncheckedIOException gone) {
            return "";
        }
    }

    private static String read(Path file, Charset charset) {
        try {
            return new String(Files.readAllBytes(file), charset);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
