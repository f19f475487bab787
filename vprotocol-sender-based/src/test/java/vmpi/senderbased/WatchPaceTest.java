package vmpi.senderbased;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WatchPaceTest {
    private long nowNs = -5;
    private final WatchPace pace = new WatchPace(() -> nowNs);

    @Test
    void emptyLooksAreFollowedByARestInProportion() {
        lookInVain(1000);

        nowNs += WatchPace.REST_FACTOR * 1000 - 1;
        assertThat(pace.beginLook()).isFalse();
        nowNs++;
        assertThat(pace.beginLook()).isTrue();
    }

    @Test
    void aSlowLookEarnsNoLongRest() {
        lookInVain(1_000_000_000);

        nowNs += WatchPace.LONGEST_REST_NS;
        assertThat(pace.beginLook()).isTrue();
    }

    @Test
    void newsEndsTheRest() {
        lookInVain(1000);
        assertThat(pace.beginLook()).isFalse();

        pace.hurry();

        lookInVain(1000);
    }

    private void lookInVain(long eachNs) {
        for (int look = 0; look < WatchPace.EAGER_LOOKS; look++) {
            assertThat(pace.beginLook()).isTrue();
            nowNs += eachNs;
            pace.endEmptyLook();
        }
    }
}
