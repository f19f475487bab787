package vmpi.vprotocol.capture.strand;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.vprotocol.capture.strand.LongTable.NONE;

import org.junit.jupiter.api.Test;

class LongTableTest {
    private static final int KEYS = 40_000;

    @Test
    void keepsEveryRowAsItOutgrowsTheHeap() {
        LongTable table = new LongTable(3);
        for (long key = 0; key < KEYS; key++) {
            table.put(key << 20, 2, 7 * key);
            table.put(key << 20, 0, key);
        }

        for (long key = 0; key < KEYS; key++) {
            long[] row = {table.get(key << 20, 0), table.get(key << 20, 1), table.get(key << 20, 2)};
            assertThat(row).containsExactly(key, NONE, 7 * key);
        }
        assertThat(table.get(1, 0)).isEqualTo(NONE);
        table.clear();
        assertThat(table.get(0, 0)).isEqualTo(NONE);
    }
}
