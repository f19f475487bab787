package vmpi.vprotocol.undo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.Restarts;

/** Restarts from the top, with {@code mpirun} killed at each of its calls to a host. */
class RestartsTest {
    private static final int RANKS = 2;

    @TempDir
    Path root;

    private int callsLeft = Integer.MAX_VALUE;

    private static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    @Test
    void aRestartThatIsKilledIsFinishedAndNeverLooksResumable() throws IOException {
        boolean killed = true;
        for (int calls = 0; killed; calls++) {
            try (TestJob job = job(calls)) {
                Map<String, String> atTheTop = job.tree();
                run(job, "old", 100);
                Map<String, String> atTheCrash = job.tree();
                killed = isKilledAfter(calls, () -> restart(job));
                if (killed) {
                    if (restarts(job).obstacleToResume().isEmpty()) {
                        assertThat(job.tree()).isEqualTo(atTheCrash);
                        assertThat(logs(job).calls(0)).isEqualTo(100);
                    }
                    restart(job);
                }
                assertThat(job.tree()).isEqualTo(atTheTop);
                assertThat(logs(job).progressOf(0).exists()).isFalse();
            }
        }
    }

    @Test
    void twoRestartsThatFailAreTakenBackWhereverThatIsKilled() throws IOException {
        boolean killed = true;
        for (int calls = 0; killed; calls++) {
            try (TestJob job = job(calls)) {
                Map<String, String> atTheTop = job.tree();
                run(job, "old", 100);
                Map<String, String> atTheCrash = job.tree();
                restart(job);
                run(job, "second", 7);
                restart(job);
                run(job, "third", 5);
                killed = isKilledAfter(calls, () -> restarts(job).putBack());
                restarts(job).putBack();
                assertThat(job.tree()).isEqualTo(atTheCrash);
                assertThat(logs(job).calls(0)).isEqualTo(100);
                restart(job);
                assertThat(job.tree()).isEqualTo(atTheTop);
            }
        }
    }

    @Test
    void theOldRunStaysUntilTheNewHasGotFurther() throws IOException {
        try (TestJob job = job(0)) {
            run(job, "old", 100);
            restart(job);
            assertThat(restarts(job).dropIfReplaced(100)).isFalse();
            assertThat(restarts(job).dropIfReplaced(101)).isTrue();
            assertThat(job.logs).isDirectoryNotContaining("glob:**/{earlier,redo}");
            assertThat(restarts(job).putBack()).isFalse();
        }
    }

    @Test
    void aRefusedRestartChangesNothing() throws IOException {
        try (TestJob job = job(0)) {
            run(job, "old", 100);
            Files.writeString(job.file("log"), "other", StandardOpenOption.APPEND);
            Map<String, String> before = job.tree();
            assertThatThrownBy(() -> restart(job))
                    .isInstanceOf(CannotUndoException.class)
                    .hasMessageContainingAll(job.file("log").toString(), "No file, log or checkpoint has been changed");
            assertThat(job.tree()).isEqualTo(before);
            assertThat(logs(job).calls(0)).isEqualTo(100);
        }
    }

    private TestJob job(int number) throws IOException {
        Path folder = root.resolve("case" + number);
        TestJob job = new TestJob(folder.resolve("job"), folder, RANKS);
        Files.writeString(job.file("input"), "input");
        Files.writeString(job.file("log"), "longer than any name");
        return job;
    }

    private static void run(TestJob job, String name, int calls) throws IOException {
        job.rank(0).rename(job.file("input"), job.file(name));
        job.rank(1).write(job.file("log"), 0, name.getBytes(UTF_8));
        job.rank(0).hasMadeCalls(calls);
        job.close();
    }

    private void restart(TestJob job) {
        assertThat(restarts(job).rewind(false, true, (checkpoints, toTheStart) -> {}))
                .isFalse();
    }

    private boolean isKilledAfter(int calls, BeforeImages.Step step) throws IOException {
        callsLeft = calls;
        try {
            step.run();
            return false;
        } catch (Killed e) {
            return true;
        } finally {
            callsLeft = Integer.MAX_VALUE;
        }
    }

    private Restarts restarts(TestJob job) {
        HostFiles real = job.filesByHost().all().get(0);
        HostFiles hostFiles = (HostFiles) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {HostFiles.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return true;
                    }
                    Object result = method.invoke(real, arguments);
                    if (method.getDeclaringClass() == HostFiles.class && callsLeft-- == 0) {
                        throw new Killed();
                    }
                    return result;
                });
        return new Restarts(logs(job), job.logs, new FilesByHost(List.of(hostFiles), rank -> hostFiles), text -> {});
    }

    private static JobLogs logs(TestJob job) {
        return new JobLogs(() -> new FileDisk(job.logs), RANKS, TestJob.LIMITS);
    }
}
