package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static vmpi.it.Jobs.HOME;
import static vmpi.it.Jobs.PESSIMIST;
import static vmpi.it.Jobs.PROGRAMS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Crowd;
import programs.Endings;
import programs.Hold;
import programs.Surroundings;
import vmpi.memory.FileRemoval;

/** What lies between a user's shell and the ranks: bytes, variables, signals, streams and shared memory. */
class LauncherIT {
    private static final String MPIRUN = HOME.resolve("bin/mpirun").toString();
    private static final String REMOTE = "--mca plm_rsh_agent ./rsh --mca btl_tcp_if_include lo";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void bytesPassThroughInAnyLocaleAndToAnotherHost() throws IOException {
        jobs.write("rsh", "#!/bin/sh\nshift\nexec env -i PATH=\"$PATH\" JDK_JAVA_OPTIONS=-XX:+UseG1GC sh -c \"$*\"\n");
        jobs.write(
                "show",
                "#!/bin/sh\nprintf '%s|' \"$V\" \"$W\" \"$1\" \"${PWD##*/}\" | od -An -tx1 | tr -d ' \\n'\necho\n");
        jobs.write("run", """
                text=$(printf 'Gr\\303\\266\\303\\237e') raw=$(printf 'a\\351\\\\n$') folder=$(printf 'jos\\303\\251')
                mkdir "$folder" && cp rsh "$folder" && cd "$folder"
                trap 'cd .. && rm -r "$folder"' EXIT
                printf '%s|' "$text" "$raw" "$raw$text" "$folder" | od -An -tx1 | tr -d ' \\n'
                echo
                LC_ALL=C W=$raw "$@" -H localhost,far -x V="$text" -x W ../show "$raw$text"
                """);

        Job job = jobs.start(("sh run " + MPIRUN + " " + REMOTE).split(" ")).succeeds();

        assertThat(job.lines()).hasSize(3).containsOnly(job.lines().get(0));
    }

    @Test
    void jvmOptionsInVariablesAreForTheRanksAlone() throws IOException {
        jobs.write(
                "show",
                "#!/bin/sh\necho \"$JDK_JAVA_OPTIONS $LC_ALL ${JAVA_TOOL_OPTIONS##* } $(env | grep -c VMPI_ASIDE)\"\n");
        jobs.with("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
                .with("JDK_JAVA_OPTIONS", "-Da=b")
                .with("LC_ALL", "C");

        Job job = jobs.bin("mpirun", "-np", "1", "./show", ":", "-np", "1", "java", "-version")
                .succeeds();

        assertThat(job.lines()).containsExactly("-Da=b C -XX:+UseG1GC 0");
        assertThat(job.err()).containsOnlyOnce("Picked up JAVA_TOOL_OPTIONS: -XX:+UseG1GC");
    }

    @Test
    void ranksThatFillTheCoresOptimiseLaterUnlessTheUserHasChosen() throws IOException {
        String ranks = String.valueOf(Runtime.getRuntime().availableProcessors());
        String[] line = {"-np", ranks, "java", "-XX:+PrintFlagsFinal", "-version"};

        assertThat(jobs.bin("mpirun", line).succeeds().out()).containsPattern("Tier4InvocationThreshold += 80000 ");
        jobs.with("JDK_JAVA_OPTIONS", "-XX:-TieredCompilation");
        assertThat(jobs.bin("mpirun", line).succeeds().out()).containsPattern("Tier4InvocationThreshold += 5000 ");
    }

    @Test
    void signalsReachTheRanksOfAnUnprotectedJob() throws IOException {
        jobs.write(
                "wait",
                "#!/bin/sh\ntrap 'echo one' USR1\ntrap 'echo two; exit 0' USR2\necho up\nwhile :; do sleep 1 & wait; done\n");
        Job job = jobs.bin("mpirun", "-np", "2", "./wait").awaitLines(2);

        Job.signal("USR1", job.handle());
        Job.signal("USR2", job.awaitLines(4).handle());

        assertThat(job.succeeds().lines()).containsExactly("up", "up", "one", "one", "two", "two");
    }

    @Test
    void aSuspendedJobStopsItsRanksAndLosesNone() throws IOException {
        jobs.write("rsh", "#!/bin/sh\nshift\nexec sh -c \"$*\"\n");
        jobs.close(Hold.MIDDLE);
        String options = PESSIMIST + " -Dmpi.recovery.stopped.timeout=2s -H localhost,far " + REMOTE;
        Job job = jobs.run(2, options, Endings.class, "none").awaitLines(2);
        List<ProcessHandle> all = List.of(job.handle(), job.rank(0), job.rank(1));

        Job.signal("TSTP", job.handle());
        await().during(Duration.ofSeconds(3)).until(() -> all.stream().allMatch(LauncherIT::isStopped));
        jobs.open(Hold.MIDDLE);
        Job.signal("CONT", job.handle());

        assertThat(job.succeeds().err()).hasLineCount(1);
    }

    @Test
    void standardInputGoesWhereItIsSent() throws IOException {
        jobs.write(
                "count", "#!/bin/sh\n[ $OMPI_COMM_WORLD_RANK = 0 ] && sleep 1\necho $OMPI_COMM_WORLD_RANK $(wc -c)\n");
        String line = "head -c 3000000 /dev/zero | \"$0\" -np 2 --stdin $1 ./count";

        assertThat(jobs.start("sh", "-c", line, MPIRUN, "1").succeeds().lines())
                .containsExactlyInAnyOrder("0 0", "1 3000000");
        assertThat(jobs.start("sh", "-c", line, MPIRUN, "all").succeeds().lines())
                .containsExactlyInAnyOrder("0 3000000", "1 3000000");
    }

    @Test
    void mergedErrorsKeepTheirPlace() {
        Job job = jobs.bin("mpirun", "-np", "1", "--merge-stderr-to-stdout", "sh", "-c", "echo a; echo b >&2; echo c");

        assertThat(job.succeeds().lines()).containsExactly("a", "b", "c");
        assertThat(job.err()).isEmpty();
    }

    @Test
    @Tag("long")
    void aRanksFileHoldsOneExecutionThroughKills() throws IOException {
        List<String> expected =
                jobs.run(2, "", "Heat", 16, 3000, 500).succeeds().lines();
        String options = PESSIMIST
                + " -Dmpi.vprotocol.dir=logs --output-filename out:nocopy --timestamp-output --chaos rank=0,call=1500 --chaos rank=0,call=4500";

        assertThat(jobs.run(2, options, "Heat", 16, 3000, 500).recovers().out()).isEmpty();

        assertThat(Files.readAllLines(jobs.folder().resolve("out/1/rank.0/stdout")))
                .allMatch(line -> line.matches("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}<stdout>:.*"))
                .map(line -> line.replaceFirst(".*<stdout>:", ""))
                .isEqualTo(expected);
    }

    @Test
    void aProtectedJobCanBeResumedAfterItsTimeLimit() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(
                2,
                PESSIMIST
                        + " -Dmpi.vprotocol.dir=logs -Dmpi.checkpoint.images=false --timeout 3 --get-stack-traces --output file=each",
                Endings.class,
                "none");
        assertThat(job.endsWith(110).err()).contains("time limit", "Hold.pass", "--resume");

        jobs.open(Hold.MIDDLE);
        assertThat(jobs.bin("mpirun", "-np", "3", "--resume", "logs")
                        .endsWith(1)
                        .err())
                .contains("-np is 3");
        jobs.bin("mpirun", "--resume", "logs").succeeds();

        assertThat(jobs.folder().resolve("each.1.out"))
                .hasContent("rank 1 is up\nrank 1 has finalized\nrank 1 is done\n");
    }

    @Test
    void aFolderWithoutAProtocolGetsANote() {
        assertThat(jobs.run(2, "-Dmpi.vprotocol.dir=logs", Surroundings.class)
                        .succeeds()
                        .err())
                .hasLineCount(1)
                .contains("not protected");
    }

    @Test
    void aJobOutlivesTheRemovalOfItsSharedMemory() throws IOException {
        jobs.close(Hold.MIDDLE);
        jobs.close(Hold.END);
        Job job = jobs.run(3, PESSIMIST, Crowd.class, 8, 300_000).awaitOut("ready");
        Path session = Path.of(Job.variable(job.rank(0), "VMPI_SESSION"));

        FileRemoval.deleteQuietly(session);
        jobs.open(Hold.MIDDLE);
        job.awaitOut("exchanged");
        FileRemoval.deleteQuietly(session);
        job.kill(1).awaitReplay(1);
        jobs.open(Hold.END);

        assertThat(job.recovers().lines()).containsExactly("ready", "exchanged");
        assertThat(session).doesNotExist();
    }

    /** Each pair has as little as with 64 ranks in Docker's 64 MB. */
    @Test
    void anAllToAllRunsInLittleSharedMemory() {
        assumeTrue(
                jobs.start("sh", "-c", "unshare -Urm mount -t tmpfs none /dev/shm")
                                .status()
                        == 0,
                "no mount namespace");
        String line =
                "mount -t tmpfs -o size=4m none /dev/shm && exec \"$0\" -np 16 java -XX:TieredStopAtLevel=1 -cp \"$1\" programs.Crowd 8 3000 16000 300000";

        assertThat(jobs.start("unshare", "-Urm", "sh", "-c", line, MPIRUN, PROGRAMS)
                        .succeeds()
                        .out())
                .contains("exchanged");
    }

    private static boolean isStopped(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), "status")).contains("State:\tT");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
