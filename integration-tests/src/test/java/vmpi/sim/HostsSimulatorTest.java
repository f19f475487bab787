package vmpi.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import vmpi.comm.Mode;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.SendMode;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.job.Audit;
import vmpi.vprotocol.log.Journal;

class HostsSimulatorTest {
    private static final int USUAL_CRASHES = 1_000;
    private static final long CRASHES = Long.getLong("simulator.crashes", USUAL_CRASHES);
    private static final long FIRST_SEED = Long.getLong("simulator.seed", 0);
    private static final List<String> COVERAGE = List.of(
            "hosts destroyed",
            "hosts cut off",
            "connections broken",
            "questions to other hosts",
            Tally.CRASHES_IN_FILE_CALLS,
            Tally.UNDOS,
            "restores",
            "restores of images",
            "payload logs regenerated",
            "waits for a message to be sent again",
            "fallbacks for DAMAGED_LOG");

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void randomJobsKeepEveryPromiseThroughLostHosts() {
        try (Simulator simulator = new Simulator()) {
            Tally tally = simulator.tally();
            long seed = FIRST_SEED;
            do {
                simulator.run(seed++, Plan::onHosts);
            } while (tally.get(Tally.CRASHES) < CRASHES);

            System.out.println("Simulated seeds " + FIRST_SEED + " to " + (seed - 1) + " on several hosts:\n" + tally);
            assertThat(CRASHES < USUAL_CRASHES ? List.<String>of() : COVERAGE)
                    .allMatch(what -> tally.get(what) > 0, "has happened");
        }
    }

    @Test
    void aCopyAccountsForWhatItsRankLetASenderTrim() {
        try (Story story = Story.onHostsOfTheirOwn(2)) {
            story.rank(0).does(me -> me.checkpoints().restore()).send(1, "a").send(1, "b");
            story.rank(1).does(me -> me.checkpoints().restore());
            story.rank(1).receive(0).does(me -> me.save(true)).does(me -> me.save(true));
            story.rank(0).does(me -> me.save(true));

            Job job = story.job();
            job.cluster.adopt(1, 1, 0);
            SimDisk disk = new SimDisk(job.storage, job.scheduler, step -> {});
            assertThat(Journal.PAYLOADS.read(disk, 0).gapEnd()).isPositive();
            assertThat(new Audit(disk, 2).faults()).isEmpty();
        }
    }

    @Test
    void aMovedRankMakesTheSameChoicesAndSendsItsMessagesAgainForAnothersReplay() {
        try (Story story = Story.onHostsOfTheirOwn(3)) {
            story.rank(0)
                    .does(me -> me.send(1, "at " + me.node().readClock(ClockKind.NANO), Mode.STANDARD))
                    .send(1, "b");
            List<String> seen = List.copyOf(story.rank(1).receive(0).receive(0).seen());

            story.destroyHost(0);
            assertThat(story.rank(1).crash().seen()).isEqualTo(seen);
            assertThat(story.told()).doesNotContain("whole job");
            story.end();
        }
    }

    @Test
    void aMovedRankThatSendsSomethingElseIsFoundOut() {
        try (Story story = Story.onHostsOfTheirOwn(3)) {
            String[] unlogged = {"a"};
            story.rank(0).does(me -> me.send(1, unlogged[0], Mode.STANDARD)).send(1, "b");
            story.rank(1).receive(0);
            unlogged[0] = "z";
            story.job().oracle.planted(Trouble.DIVERGENCE);
            story.job().oracle.forgive();

            story.destroyHost(0);
            assertThat(story.told()).contains("whole job");
        }
    }

    /** If it were live for that send, it could first match a message that depends on it. */
    @Test
    void aMovedRankReplaysTheSendsThatOnlyARankWhichWasLostWithItHadGot() {
        try (Story story = new Story(Plan.plain(3, true, 1 << 30, Set.of()).withHosts(2))) {
            story.rank(1).send(0, "a");
            story.rank(0).receive(1).send(2, "b");
            story.rank(2).receive(0);

            story.destroyHost(0);
            assertThat(story.told()).containsPattern("rank 1 has recovered: its replay of [1-9]");
            story.end();
        }
    }

    /** Rank 1 seems to owe nothing, since its only witness has been lost too. That one then asks it for more, and it asks rank 0. */
    @Test
    void ranksThatWereLostTogetherWaitForARankThatIsLostMeanwhile() {
        try (Story story = new Story(Plan.plain(6, true, 1 << 30, Set.of()).withHosts(3))) {
            story.rank(0).send(1, "long".repeat(200));
            story.rank(1).receive(0).send(2, "b").startLate();
            story.rank(3).progress();
            story.rank(2).receive(1).send(4, "c").startLate();
            story.rank(4).receive(2);

            story.destroyHost(0);
            story.destroyHost(1);
            story.rank(1).start();
            assertThat(story.told()).doesNotContain("rank 0 has recovered");
            story.rank(2).start();

            assertThat(story.told()).contains("rank 0 has recovered").doesNotContain("whole job");
            story.end();
        }
    }

    /** A ring and a barrier: two neighbours, and at most two peers for each of the barrier's eight rounds. */
    @Test
    void at256RanksEachKeepsConnectionsAndStateOnlyForThePeersThatItTalksTo() {
        int ranks = 256;
        int ranksPerHost = 4;
        Map<Integer, int[]> footprints = new TreeMap<>();
        HostFaults[] faults = new HostFaults[1];
        Consumer<Node> ring = node -> {
            Pml pml = node.init().rank().pml();
            long[] token = {node.rank()};
            for (int round = 0; round < 3; round++) {
                pml.send(Region.of(token), (node.rank() + 1) % ranks, 0, 0, SendMode.STANDARD);
                pml.recv(Region.of(token), (node.rank() + ranks - 1) % ranks, 0, 0, new Envelope());
                if (node.rank() == 100 && round == 1) {
                    faults[0].lose(7, true);
                }
            }
            node.finish();
            footprints.put(node.rank(), new int[] {node.connections(), node.peersWithState()});
        };
        Plan plan = Plan.plain(ranks, true, 1 << 30, Set.of()).withHosts(ranks / ranksPerHost);
        Tally tally = new Tally();
        try (Threads threads = new Threads();
                Job job = new Job(plan, ring, new SplittableRandom(1), threads, tally)) {
            faults[0] = new HostFaults(job, new SplittableRandom(2));
            job.finish();
        }

        assertThat(tally.get("hosts destroyed")).isOne();
        assertThat(footprints.values()).hasSize(ranks).allMatch(footprint -> footprint[0] <= 2 + 2 * 8);

        assertThat(footprints.values()).allMatch(footprint -> footprint[1] <= 2 + 2 * 8 + ranksPerHost);
    }
}
