package vmpi.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.Hosts;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.job.JobSpec;
import vmpi.mca.Settings;
import vmpi.name.NameService;

class PeerProgramsTest {
    private final NameService names = new NameService();
    private Hosts hosts;
    private PeerPrograms population;

    @BeforeEach
    void seat() throws IOException {
        JobSpec.Program program = new JobSpec.Program(List.of("java", "Main"), 2, Path.of("."), Map.of(), "localhost");
        hosts = new Hosts(Settings.DEFAULTS, false);
        HostAssignment seating = new HostAssignment(hosts);
        population = new PeerPrograms(
                names,
                seating,
                seating.seat(new JobSpec(List.of(program), Map.of(), Settings.DEFAULTS, false), Set.of()));
    }

    @AfterEach
    void close() {
        hosts.close();
    }

    @Test
    void aSpawnThatIsAskedForAgainGivesTheSameProcesses() {
        assertThat(spawn(10, "java").firstPeer()).isEqualTo(2);
        assertThat(spawn(12, "java").firstPeer()).isEqualTo(5);
        assertThat(spawn(10, "java").firstPeer()).isEqualTo(2);

        assertThat(names.size()).isEqualTo(8);
        assertThat(names.name(7)).hasToString("0.2.2");
        assertThat(population.descent(7).program()).isEqualTo(1);
    }

    @Test
    void aSpawnThatFailsTakesNoName() {
        assertThat(spawn(10, "no-such-program").failure()).contains("cannot find the program no-such-program");
        assertThat(names.size()).isEqualTo(2);
    }

    private Notice.Spawned spawn(long context, String second) {
        String[][] commands = {{"java", "A"}, {second, "B"}};
        return population.spawn(
                new Report.Spawn(context, new int[] {0}, commands, new int[] {1, 2}, new String[] {"", ""}, ".", "."));
    }
}
