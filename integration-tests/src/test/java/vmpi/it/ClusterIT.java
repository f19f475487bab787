package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static vmpi.it.Jobs.PESSIMIST;
import static vmpi.it.Jobs.PROGRAMS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.Hold;
import programs.files.Registrar;
import vmpi.memory.FileRemoval;

/** Jobs on the hosts that {@code .ci/cluster} has made: network namespaces, reached through real ssh and Slurm. */
class ClusterIT {
    private static final String CLUSTER = System.getenv("VMPI_CLUSTER");
    private static final String KEPT = PESSIMIST + " -Dmpi.vprotocol.dir=logs -Dmpi.host.timeout=5s";

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @BeforeAll
    static void needsTheCluster() {
        if (CLUSTER == null) {
            System.out.println(
                    "Skipping the tests on real ssh, Slurm and network namespaces. They need root; see docs/testing.md.");
        }
        assumeTrue(CLUSTER != null);
    }

    @AfterEach
    void cancelBatchJobs() {
        onHead(List.of("scancel", "--me")).succeeds();
    }

    @Test
    void aJobOutlivesAKillAPartitionThatHealsLateAndTwoLostHosts() throws IOException {
        assertOutlivesItsHosts("programs.Gossip 50", 10);
    }

    @ParameterizedTest
    @CsvSource({"programs.TaskFarm 50,10", "Heat 60 1000 100,200"})
    @Tag("long")
    void soDoOtherPrograms(String program, int stage) throws IOException {
        assertOutlivesItsHosts(program, stage);
    }

    private void assertOutlivesItsHosts(String program, int stage) throws IOException {
        for (int i = 1; i <= 5; i++) {
            jobs.close("at-" + i * stage);
        }
        Job job = onHead(mpirun("-np 4 --host n1,n2,n3:2,n4 " + KEPT, "programs.Paced " + program));
        goOnFrom(stage, job);
        javaOn("n3").stream().filter(ClusterIT::isRank).limit(1).forEach(ProcessHandle::destroyForcibly);

        goOnFrom(2 * stage, job.awaitErr("its replay of"));
        cluster("link", "n1", "down").succeeds();
        try {
            job.awaitErr("host n1 is lost").awaitErr("have a copy again");
        } finally {
            cluster("link", "n1", "up").succeeds();
        }

        goOnFrom(3 * stage, job);
        destroy("n2");
        job.awaitThat("the copies", () -> job.err().split("have a copy again", -1).length > 2);
        goOnFrom(4 * stage, job);
        destroy("n3");
        goOnFrom(5 * stage, job.awaitErr("host n3 is lost"));

        job.recovers();
        if (program.startsWith("Heat")) {
            assertThat(job.out())
                    .isEqualTo(onHead(mpirun("-np 4", program)).succeeds().out());
        } else {
            Transcripts.assertWhole(job);
        }
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Stream.of("n1", "n4").allMatch(host -> javaOn(host).isEmpty()));
    }

    @Test
    void aBrokenConnectionOverIpv6IsMadeAnewWithNothingLost() throws IOException {
        jobs.close(Hold.END);
        Job job = onHead(mpirun(
                        "-np 3 --host n1,n2,fd77::4 --mca btl_tcp_if_include fd77::/64 " + KEPT, "programs.Bursts 40"))
                .awaitLines(30);
        ProcessHandle rank =
                javaOn("n1").stream().filter(ClusterIT::isRank).findFirst().orElseThrow();
        ProcessHandle peer =
                javaOn("n2").stream().filter(ClusterIT::isRank).findFirst().orElseThrow();
        for (ProcessHandle end : List.of(rank, peer)) {
            String port = ":" + Ports.listenedAt(end).get(0).getPort();
            cluster("on", "n1", "ss", "--kill", "--tcp", "sport", "=", port, "or", "dport", "=", port)
                    .succeeds();
        }
        job.awaitErr("making it anew");
        jobs.open(Hold.END);
        Transcripts.assertWhole(job.succeeds());
        assertThat(job.err()).doesNotContain("restarting");
    }

    @Test
    void anUnknownHostIsNamed() {
        assertThat(onHead(mpirun("--host n1,10.77.0.99", "programs.Surroundings"))
                        .endsWith(1)
                        .err())
                .contains("cannot start on host 10.77.0.99");
    }

    /** Pre-emption requeues a job as {@code scontrol} does here, and the time limit sends that signal. */
    @Test
    void theManualsScriptOutlivesALostNodePreEmptionAndTheTimeLimit() throws IOException {
        String manual = Files.readString(Jobs.HOME.resolve("docs/clusters.md"));
        String script = manual.substring(manual.indexOf("#!/bin/bash"))
                .split("```", -1)[0]
                .replace("mpirun", "TMPDIR=$PWD " + Jobs.HOME.resolve("bin/mpirun") + " --report-bindings")
                .replace("Main", "-XX:TieredStopAtLevel=1 -cp " + PROGRAMS + " programs.files.SavingRegistrar work 90");
        for (int stage : List.of(20, 60, 80)) {
            jobs.close("at-" + stage);
        }
        Job batch = onHead(List.of(
                "sbatch",
                "--parsable",
                "--wait",
                "--nodelist=n[1-3]",
                "--ntasks=3",
                "--cpus-per-task=2",
                "--output=out",
                "--error=err",
                jobs.write("job.sh", script).toString()));
        String id = batch.awaitLines(1).lines().get(0);

        awaitIn("out", " 20 ", batch);
        destroy("n3");
        jobs.open("at-20");
        awaitIn("out", " 60 ", batch);
        batch.awaitThat("a set of checkpoints", () -> Files.exists(jobs.folder().resolve("run1/rank-0")));
        onHead(List.of("scontrol", "requeue", id)).succeeds();
        awaitIn("err", "resuming", batch);
        jobs.open("at-60");
        awaitIn("out", " 80 ", batch);
        onHead(List.of("scancel", "--batch", "--signal=USR1", id)).succeeds();
        awaitIn("err", "(?s)resuming.*resuming", batch);
        jobs.open("at-80");

        batch.succeeds();
        assertThat(jobs.folder().resolve("err"))
                .content()
                .contains("rank 2 runs on n3", "host n3 is lost")
                .doesNotContain("from the top");
        assertThat(jobs.folder().resolve("out"))
                .content()
                .isEqualTo(
                        jobs.run(3, "", Registrar.class, "plain", 90).succeeds().out());
    }

    private void awaitIn(String file, String pattern, Job batch) {
        Path path = jobs.folder().resolve(file);
        batch.awaitThat(
                pattern + " in " + file,
                () -> path.toFile().exists()
                        && Pattern.compile(pattern)
                                .matcher(contentOf(path.toFile(), "UTF-8"))
                                .find());
    }

    private static List<String> mpirun(String options, String program) {
        String words = options + " java -XX:TieredStopAtLevel=1 -cp " + PROGRAMS + " " + program;
        return Stream.concat(Stream.of(Jobs.HOME.resolve("bin/mpirun").toString()), Stream.of(words.split(" ")))
                .toList();
    }

    private Job onHead(List<String> command) {
        return cluster("on", Stream.concat(Stream.of("head"), command.stream()).toArray(String[]::new));
    }

    private Job cluster(String action, String... arguments) {
        return jobs.start(Stream.concat(
                        Stream.of(Jobs.HOME.resolve(".ci/cluster").toString(), action, CLUSTER), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** The daemon and the ranks: no other JVM runs in a host's namespace. */
    private List<ProcessHandle> javaOn(String host) {
        return cluster("pids", host).succeeds().lines().stream()
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .filter(Job::isJava)
                .toList();
    }

    private static boolean isRank(ProcessHandle process) {
        return !Job.variable(process, "OMPI_COMM_WORLD_RANK").isEmpty();
    }

    private void destroy(String host) {
        List<ProcessHandle> processes = javaOn(host);
        processes.forEach(ProcessHandle::destroyForcibly);
        await().until(() -> processes.stream().noneMatch(Job::isRunning));
        FileRemoval.deleteQuietly(jobs.folder().resolve("logs/host-" + host));
    }

    /** Lets the job run on from a step, so that what comes next hits it in full flight, and before its next hold. */
    private void goOnFrom(int step, Job job) throws IOException {
        job.awaitThat(
                "step " + step, () -> job.lines().stream().anyMatch(line -> line.matches("\\w+ " + step + "\\D.*")));
        jobs.open("at-" + step);
    }
}
