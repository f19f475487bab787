package vmpi.vprotocol.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SaveIntervalTest {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final SaveInterval DEFAULT = new SaveInterval(60 * SECOND, false);

    @Test
    void aLargeHeapIsSavedRarelyUnlessTheUserHasChosen() {
        assertThat(DEFAULT.after(SECOND / 10, 0)).isEqualTo(60 * SECOND);
        assertThat(DEFAULT.after(30 * SECOND, 0)).isEqualTo(3000 * SECOND);
        assertThat(new SaveInterval(SECOND, true).after(30 * SECOND, 0)).isEqualTo(SECOND);
    }

    @Test
    void filesWhoseCostGrowsWithTheIntervalDoNotDriveItUpForEver() {
        long intervalNs = DEFAULT.usualNs();
        for (int save = 0; save < 10; save++) {
            intervalNs = DEFAULT.after(intervalNs / 25, intervalNs / 25);
        }
        assertThat(intervalNs).isEqualTo(300 * SECOND);
    }
}
