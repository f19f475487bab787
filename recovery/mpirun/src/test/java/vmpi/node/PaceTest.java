package vmpi.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import vmpi.coordinator.Event;

class PaceTest {
    private final Pace pace = new Pace();
    private long nowMs;

    @Test
    void aTrickleIsTakenOftenAtFirstAndRarelyLater() {
        assertThat(look(100)).isEqualTo(4);
        pass(60_000, 100);
        assertThat(look(100)).isEqualTo(50);
    }

    @Test
    void aFloodIsTakenWithoutWaiting() {
        pass(60_000, 0);
        for (int i = 0; i < 10; i++) {
            assertThat(look(60_000)).isEqualTo(0);
        }
        assertThat(look(0)).isEqualTo(1);
    }

    @Test
    void theEndOfAProcessIsFollowedClosely() {
        pass(60_000, 0);
        pace.onEvent(new Event.Disconnected(1));
        assertThat(look(0)).isEqualTo(1);
    }

    @Test
    void heartbeatsDoNotDisturb() {
        pass(60_000, 0);
        pace.onEvent(new Event.Alive());
        assertThat(look(0)).isEqualTo(50);
    }

    private void pass(long ms, int printedBytes) {
        for (long end = nowMs + ms; nowMs < end; ) {
            look(printedBytes);
        }
    }

    private long look(int printedBytes) {
        if (printedBytes > 0) {
            pace.onEvent(new Event.Output(0, false, new byte[printedBytes]));
        }
        long waitMs = pace.nextWaitMs(false, nowMs * 1_000_000);
        nowMs += waitMs;
        return waitMs;
    }
}
