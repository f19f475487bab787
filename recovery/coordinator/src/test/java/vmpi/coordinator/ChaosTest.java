package vmpi.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import vmpi.control.Notice;
import vmpi.name.NameService;
import vmpi.output.JobOutput;

class ChaosTest implements Effects {
    private final List<Integer> killed = new ArrayList<>();

    @Test
    void theScheduleStandsStillUntilItsVictimIsDead() {
        NameService names = new NameService();
        names.reserve(names.createJob(names.createCell()), 3);
        Coordinator coordinator = new Coordinator(names, this, () -> 0);
        coordinator.start();
        Chaos chaos = new Chaos(List.of("every=1ms,seed=1", "every=1ms,seed=2"), 3, () -> 0);

        for (int round = 0; round < 20; round++) {
            chaos.advance(1_000_000_000, coordinator);
        }

        assertThat(killed).hasSize(1);
    }

    @Override
    public void kill(int peer) {
        killed.add(peer);
    }

    @Override
    public void launch(int peer) {}

    @Override
    public void terminate(int peer) {}

    @Override
    public void notify(int peer, Notice notice) {}

    @Override
    public void tell(String text) {}

    @Override
    public void onJobRestarted(boolean fromCheckpoints) {}

    @Override
    public JobOutput.Progress outputProgress(int peer) {
        return JobOutput.Progress.LEVEL;
    }

    @Override
    public Optional<String> finishOutput(int peer) {
        return Optional.empty();
    }
}
