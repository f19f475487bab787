package vmpi.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import vmpi.control.Notice;
import vmpi.control.Report;

class SpawningTest {
    private final ScriptedJob job = ScriptedJob.running(2);

    @Test
    void aSpawnThatIsAskedForAgainGivesTheSameProcesses() {
        assertThat(spawn(10, "java").firstPeer()).isEqualTo(2);
        assertThat(spawn(12, "java").firstPeer()).isEqualTo(5);
        assertThat(spawn(10, "java").firstPeer()).isEqualTo(2);

        assertThat(job.size()).isEqualTo(8);
        assertThat(job.rank(2).orders()).containsExactly("Launch");
        assertThat(job.rank(7).launch().name()).isEqualTo("0.2.2");
        job.rank(7).connects().reports(new Report.AskDescent());
        assertThat(job.rank(7).lastNotice(Notice.Descent.class).program()).isEqualTo(1);
    }

    @Test
    void aSpawnThatFailsTakesNoName() {
        assertThat(spawn(10, "no-such-program").failure()).isEqualTo("no such program");

        assertThat(spawn(12, "java").firstPeer()).isEqualTo(2);
    }

    @Test
    void aRestartKeepsTheNamesThatWerePublishedBeforeItsCheckpoints() {
        job.rank(0).reports(new Report.Exchange(4, "early", "", "a")).reports(new Report.Exchange(5, "late", "", "b"));
        job.logs.obstacle = "its log is damaged";
        job.logs.checkpoints = 1;
        job.logs.calls = 4;
        job.rank(0).dies();
        job.rank(1).dies();
        assertThat(job.told()).contains("from its checkpoints");
        job.rank(0).connects();
        assertThat(lookUp("early")).isEqualTo("a");
        assertThat(lookUp("late")).isEmpty();
    }

    private String lookUp(String key) {
        return job.rank(0)
                .reports(new Report.Exchange(5, key, "", ""))
                .lastNotice(Notice.Exchanged.class)
                .previous();
    }

    private Notice.Spawned spawn(long context, String second) {
        String[][] commands = {{"java", "A"}, {second, "B"}};
        return job.rank(0)
                .reports(new Report.Spawn(
                        context, new int[] {0}, commands, new int[] {1, 2}, new String[] {"", ""}, ".", "."))
                .lastNotice(Notice.Spawned.class);
    }
}
