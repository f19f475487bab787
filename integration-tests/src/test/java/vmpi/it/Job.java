package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import vmpi.os.ProcessInspector;
import vmpi.testing.RunningJob;

/** A running command, with the assertions that these tests share. */
public final class Job extends RunningJob {
    Job(ProcessBuilder builder, Path scratch) throws IOException {
        super(builder, scratch);
    }

    @Override
    public Job type(String text) throws IOException {
        return (Job) super.type(text);
    }

    @Override
    public Job awaitOut(String text) {
        return (Job) super.awaitOut(text);
    }

    @Override
    public Job awaitErr(String text) {
        return (Job) super.awaitErr(text);
    }

    @Override
    public Job awaitThat(String what, BooleanSupplier condition) {
        return (Job) super.awaitThat(what, condition);
    }

    @Override
    public Job kill(int... ranks) {
        return (Job) super.kill(ranks);
    }

    public Job awaitLines(int count) {
        return awaitThat(count + " lines", () -> lines().size() >= count);
    }

    /** A rank that waits outside MPI has replayed its log, and is not yet known to have recovered. */
    public Job awaitReplay(int rank) {
        return awaitThat(
                "rank " + rank + "'s replay",
                () -> err().contains("rank " + rank + " has replayed")
                        || err().contains("rank " + rank + " has recovered"));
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

    public static void signal(String name, ProcessHandle target) throws IOException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + target.pid()).start();
        assertThat(kill.onExit().join().exitValue()).isZero();
    }

    public static boolean isJava(ProcessHandle process) {
        return ProcessInspector.isJava(process);
    }

    public static boolean isRunning(ProcessHandle process) {
        return ProcessInspector.isRunning(process);
    }

    public static String variable(ProcessHandle process, String name) {
        return ProcessInspector.variable(process, name);
    }
}
