package vmpi.vprotocol.capture.strand;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.vprotocol.capture.strand.SeriesIndex.FIRST_CHANGE;
import static vmpi.vprotocol.capture.strand.SeriesIndex.LAST_CHANGE;
import static vmpi.vprotocol.capture.strand.SeriesIndex.NONE;
import static vmpi.vprotocol.capture.strand.SeriesIndex.REACHED;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SeriesIndexTest {
    @Test
    void keepsEveryRowAsItOutgrowsTheHeap() {
        SeriesIndex index = new SeriesIndex();
        long[] ids = LongStream.concat(
                        LongStream.of(NONE), LongStream.range(0, 40_000).map(Strand::mix))
                .toArray();
        for (int i = 0; i < ids.length; i++) {
            index.raiseReached(ids[i], i);
            index.raiseReached(ids[i], i / 2);
            index.set(ids[i], LAST_CHANGE, 7L * i);
        }

        for (int i = 0; i < ids.length; i++) {
            long[] row = {index.get(ids[i], REACHED), index.get(ids[i], FIRST_CHANGE), index.get(ids[i], LAST_CHANGE)};
            assertThat(row).containsExactly(i, NONE, 7L * i);
        }
        assertThat(index.get(Strand.mix(40_000), REACHED)).isEqualTo(NONE);
        index.clear();
        assertThat(index.get(ids[1], REACHED)).isEqualTo(NONE);
    }
}
