package vmpi.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import vmpi.coordinator.Event;

class PaceTest {
    private final Pace pace = new Pace();
    private long nowMs;

    @Test
    void aTrickleThatNeverPausesIsTakenInBatches() {
        assertThat(cycle(100).millis()).isEqualTo(4);
        pass(60_000, 100);
        assertThat(cycle(100)).isEqualTo(new Pace.Wait(100, false));
    }

    @Test
    void linesAfterASilenceAreTakenPromptly() {
        pass(60_000, 0);
        assertThat(cycle(0)).isEqualTo(new Pace.Wait(100, true));
        for (int line = 0; line < 64; line++) {
            assertThat(cycle(100).millis()).isEqualTo(4);
        }
    }

    @Test
    void aFloodIsTakenWithoutWaiting() {
        pass(60_000, 0);
        for (int i = 0; i < 10; i++) {
            assertThat(cycle(60_000).millis()).isZero();
        }
        assertThat(cycle(0).millis()).isEqualTo(1);
    }

    @Test
    void theEndOfAProcessIsFollowedClosely() {
        pass(60_000, 0);
        pace.onEvent(new Event.Disconnected(1));
        assertThat(cycle(0).millis()).isEqualTo(1);
    }

    @Test
    void heartbeatsDoNotDisturb() {
        pass(60_000, 0);
        pace.onEvent(new Event.Alive());
        assertThat(cycle(0).millis()).isEqualTo(100);
    }

    private void pass(long ms, int printedBytes) {
        for (long end = nowMs + ms; nowMs < end; ) {
            cycle(printedBytes);
        }
    }

    private Pace.Wait cycle(int printedBytes) {
        if (printedBytes > 0) {
            pace.onEvent(new Event.Output(0, false, new byte[printedBytes]));
        }
        Pace.Wait wait = pace.next(false, nowMs * 1_000_000);
        nowMs += wait.millis();
        return wait;
    }
}
