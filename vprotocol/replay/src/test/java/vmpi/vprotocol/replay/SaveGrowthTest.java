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
    void aSlowLogStartsSmallAndGrowsByWhatItsSavesHaveCost() {
        long[] steps = LongStream.range(0, 100)
                .map(save -> growth.next(save == 0 ? 0 : SAVE_NS, MIB, true, 0.001))
                .toArray();

        assertThat(steps).isSorted().startsWith(24 * MIB, 24 * MIB).endsWith(192 * MIB);
        assertThat(steps[11]).isBetween(60 * MIB, 70 * MIB);
    }

    @Test
    void aFirstSaveThatWaitsLongForAnotherRankIsNotSoonRepeated() {
        growth.next(0, 0, true, 0);

        assertThat(growth.next(5_000_000_000L, MIB, true, 0.01)).isEqualTo(192 * MIB);
    }

    @Test
    void aSaveWaitsUntilTheLogIsAsLargeAsWhatItWouldWriteOrHasItsUsualRoom() {
        assertThat(growth.isTooEarly(24 * MIB, 20 * MIB)).isFalse();
        assertThat(growth.isTooEarly(24 * MIB, 100 * MIB)).isTrue();
        assertThat(growth.isTooEarly(192 * MIB, 9000 * MIB)).isFalse();
        assertThat(new SaveGrowth(64 * MIB, 2).isTooEarly(8 * MIB, 100 * MIB)).isFalse();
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
