package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static vmpi.it.Jobs.PESSIMIST;
import static vmpi.it.Jobs.PROGRAMS;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Adder;
import programs.Endings;
import programs.Flood;
import programs.Gossip;
import programs.Hold;
import programs.Surroundings;
import programs.images.Torrent;
import vmpi.memory.FileRemoval;

/** Jobs on several hosts, which here are daemons on loopback. {@link ClusterIT} has real ones. */
class HostsIT {
    private static final String LOOPBACK = LoopbackHosts.OPTIONS;
    private static final String KEPT = PESSIMIST + " -Dmpi.vprotocol.dir=logs" + LOOPBACK;

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @BeforeEach
    void writeRemoteShell() throws IOException {
        LoopbackHosts.prepare(jobs);
    }

    @Test
    void programsAreJoinedPlacedAndGivenTheirArgumentsAsTyped() throws IOException {
        jobs.write("hosts", "# two nodes\r\nA slots=2\r\n\r\n\tlocalhost:1  # here\r\n");
        String program = "java -cp " + PROGRAMS + " programs.Surroundings";
        List<String> words = new ArrayList<>(List.of((LOOPBACK
                        + "--hostfile hosts --map-by node --report-bindings --bind-to core -x GIVEN=1 -np 3 " + program)
                .strip()
                .split(" ")));
        words.addAll(List.of("a 'b' \"$c\"", ":", "-np", "1", "--host", "b"));
        words.addAll(List.of(program.split(" ")));
        Job job = jobs.bin("mpirun", words.toArray(String[]::new)).succeeds();
        String rest = " 1 " + jobs.folder().getFileName();
        assertThat(job.lines())
                .containsExactlyInAnyOrder(
                        "0/4 0,4,0,2" + rest + " [a 'b' \"$c\"]", "1/4 1,4,0,1" + rest + " [a 'b' \"$c\"]",
                        "2/4 2,4,1,2" + rest + " [a 'b' \"$c\"]",
                                "3/4 3,4,0,1 null " + jobs.folder().getFileName() + " []");
        assertThat(job.err()).hasLineCount(4).contains("rank 2 runs on A, bound to processors ", "rank 3 runs on b");
    }

    @Test
    void aHostThatCannotBeReachedIsNamed() throws IOException {
        jobs.write("b.down", "");
        assertThat(jobs.run(2, LOOPBACK + "--host a,b", Surroundings.class)
                        .endsWith(1)
                        .err())
                .contains("cannot start on host b: no route to b");
    }

    @Test
    void ranksOnMpirunsOwnHostHoldTheChoicesOfOneThatIsLost() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(3, PESSIMIST + LOOPBACK + "--host localhost:2,a --map-by node", programs.Switchboard.class)
                .awaitLines(2);

        LoopbackHosts.killAtOnce(LoopbackHosts.processesOn(job, "a"));
        job.awaitErr("host a is lost");
        jobs.open(Hold.MIDDLE);

        assertThat(job.recovers().err()).doesNotContain("whole job");
    }

    @Test
    void anExclusionThatLeavesAPeerUnreachableIsOverruled() {
        Job job = jobs.run(3, LOOPBACK + "--host a:2,b --mca btl ^tcp,openib", Gossip.class, 20)
                .succeeds();
        Transcripts.assertWhole(job);
        assertThat(job.err()).hasLineCount(1).contains("using tcp");
    }

    @Test
    void junkAtItsPortsDoesNotHarmAJobOnOneHostAndThoseAreOnLoopback() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, "--mca btl tcp,self", Flood.class, 300_000, 10).awaitOut("round 5");
        assertThat(Ports.listenedAt(job.handle())).isEmpty();
        InetSocketAddress port = Ports.listenedAt(job.rank(1)).get(0);
        assertThat(port.getAddress().isLoopbackAddress()).isTrue();
        try (Socket silent = new Socket(port.getAddress(), port.getPort());
                Socket wrong = new Socket(port.getAddress(), port.getPort())) {
            assertThat(silent.getInputStream().readNBytes(16)).hasSize(16);
            wrong.getOutputStream().write(new byte[48]);
            assertThat(wrong.getInputStream().readAllBytes())
                    .as("a challenge, and no more")
                    .hasSize(16);
            jobs.open(Hold.MIDDLE);
            assertThat(job.succeeds().lines()).hasSize(10);
        }
    }

    @Test
    void imagesOutliveTheirHost() throws IOException {
        Object[] torrent = {100_000, 200};
        String unharmed = jobs.run(2, "", Torrent.class, torrent).succeeds().out();
        jobs.close(Hold.END);
        Job job = jobs.run(2, KEPT + "--host a,b,spare -Dmpi.vprotocol.max.size=16m", Torrent.class, torrent);
        destroy(job.awaitLines(130), "a").awaitErr("have a copy again");
        jobs.open(Hold.END);
        assertThat(job.recovers().out()).isEqualTo(unharmed);
        assertThat(job.err()).doesNotContain("full", "cannot save");
    }

    @Test
    @Tag("long")
    void twoHostsAreLostInTurnWithTheirDisks() throws IOException {
        Object[] flood = {100_000, 200, "save"};
        String unharmed = jobs.run(4, "", Flood.class, flood).succeeds().out();
        jobs.close(Hold.END);
        Job job = jobs.run(4, KEPT + "--host a:2,b,c,spare -Dmpi.checkpoint.interval=300ms", Flood.class, flood);
        job.awaitLines(30).kill(2).awaitLines(60);
        ProcessHandle survivor = job.rank(3);
        destroy(job, "a").awaitErr("have a copy again").awaitLines(120);
        destroy(job, "spare").awaitErr("host spare is lost");
        assertThat(Job.isRunning(survivor)).isTrue();
        jobs.open(Hold.END);
        assertThat(job.recovers().out()).isEqualTo(unharmed);
        assertThat(job.err()).contains("host a is lost", "rank 0 to spare");
    }

    @Test
    void standardInputFollowsRankZeroToAnotherHost() throws IOException {
        Job job = jobs.run(2, KEPT + "--host a,b", Adder.class).type("1\n").awaitOut("sum 2\nnumber? ");
        destroy(job, "a").type("2\n0\n");
        assertThat(job.recovers().out()).isEqualTo("number? sum 2\nnumber? sum 6\nnumber? sum 6\n");
    }

    @Test
    @Tag("long")
    void losingAHostWithItsCopyTakesTheFallback() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(3, KEPT + "--host a,b,c", Flood.class, 1000, 20).awaitOut("round 10");
        for (ProcessHandle keeper : LoopbackHosts.processesOn(job, "b")) {
            Job.signal("STOP", keeper);
        }
        destroy(destroy(job, "a"), "b").awaitErr("restarting the whole job");
        jobs.open(Hold.MIDDLE);
        assertThat(job.succeeds().err()).contains("no host has a whole copy");
        assertThat(job.lines()).hasSize(20);
    }

    @Test
    void losingAHostWithoutAProtocolEndsTheJob() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = destroy(
                jobs.run(2, LOOPBACK + "--host a,b", Endings.class, "none").awaitLines(2), "b");
        assertThat(job.endsWith(137).err()).contains("rank 1", PESSIMIST);
    }

    @Test
    @Tag("long")
    void whenMpirunIsKilledTheJobEndsAndIsResumedThoughAHostIsGone() throws IOException {
        Object[] flood = {50_000, 20};
        String unharmed = jobs.run(3, "", Flood.class, flood).succeeds().out();
        jobs.close(Hold.MIDDLE);
        Job first = jobs.run(3, KEPT + "--host a,b,c", Flood.class, flood).awaitOut("round 10");
        List<ProcessHandle> processes = first.descendants();
        first.handle().destroyForcibly();
        await().atMost(Duration.ofMinutes(1)).until(() -> processes.stream().noneMatch(Job::isRunning));

        jobs.write("b.down", "");
        jobs.open(Hold.MIDDLE);
        assertThat(first.out()
                        + jobs.bin("mpirun", "--resume", "logs").recovers().out())
                .isEqualTo(unharmed);
    }

    @Test
    @Tag("long")
    void aGatheredJobIsReadAndResumedOnOtherHosts() throws IOException {
        Object[] flood = {50_000, 40, "save"};
        String unharmed = jobs.run(3, "", Flood.class, flood).succeeds().out();
        jobs.close(Hold.MIDDLE);
        Job first = jobs.run(
                3,
                PESSIMIST + LOOPBACK + "--host a,b,localhost --gather kept -Dmpi.checkpoint.interval=0",
                Flood.class,
                flood);
        Job.signal("TERM", first.awaitOut("round 20").handle());
        assertThat(first.endsWith(143).err())
                .contains("mpirun --resume " + jobs.folder().resolve("kept"));
        assertThat(jobs.folder()).isDirectoryNotContaining("glob:**/vmpi-job-*");
        jobs.bin("vdump", "verify", "kept").succeeds();

        jobs.write("a.down", "");
        jobs.open(Hold.MIDDLE);
        Job second = jobs.bin("mpirun", "--resume", "kept", "--host", "x,y:2", "--gather", "kept")
                .recovers();
        assertThat(first.out() + second.out()).isEqualTo(unharmed);
        assertThat(jobs.bin("vdump", "kept").succeeds().out())
                .contains("finished")
                .doesNotContain("Some logs");
    }

    private Job destroy(Job job, String host) {
        List<ProcessHandle> processes = LoopbackHosts.processesOn(job, host);
        processes.forEach(ProcessHandle::destroyForcibly);
        await().until(() -> processes.stream().noneMatch(Job::isRunning));
        FileRemoval.deleteQuietly(jobs.folder().resolve("logs/host-" + host));
        return job;
    }
}
