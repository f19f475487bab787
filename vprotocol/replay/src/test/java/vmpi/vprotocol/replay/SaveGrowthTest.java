package vmpi.vprotocol.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SaveGrowthTest {
    private static final long MIB = 1 << 20;
    private static final long QUOTA = 64_000 * MIB;
    private static final long SAVE_NS = 40_000_000;

    private final SaveGrowth growth = new SaveGrowth(QUOTA, 2);

    @Test
    void aFastLogGrowsStepByStepToItsShareOfTheCache() {
        long[] steps = LongStream.range(0, 100)
                .map(save -> growth.next(SAVE_NS, MIB, true, 1))
                .toArray();

        assertThat(steps).isSorted().startsWith(192 * MIB).endsWith(256 * MIB);
    }

    @Test
    void aLargeImageIsNotSavedForLessLogThanItsOwnSize() {
        assertThat(growth.next(SAVE_NS, 500 * MIB, true, 1)).isEqualTo(2000 * MIB);
        assertThat(growth.next(SAVE_NS, 5000 * MIB, true, 1)).isEqualTo(QUOTA / 8);
    }

    @Test
    void savesThatForceTheWholeLogComeOnlyForTheQuota() {
        assertThat(growth.next(SAVE_NS, MIB, false, 1)).isEqualTo(QUOTA / 8);
    }
}
