package vmpi.vprotocol.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    private final UnsafeBuffer buffer = new UnsafeBuffer(ByteBuffer.allocateDirect(Long.BYTES));
    private final Words words = new Words(buffer, "a count");

    @ParameterizedTest
    @ValueSource(longs = {0, 1, (1L << 48) - 1, 1L << 48, 0x15_5555_5555_5555L, Words.LIMIT - 1})
    void aCountIsKeptAndNoFlippedBitPasses(long value) {
        words.set(0, value);
        words.raise(0, value / 2);
        assertThat(words.get(0)).isEqualTo(value);

        long word = buffer.getLong(0);
        for (int bit = 0; bit < Long.SIZE; bit++) {
            buffer.putLong(0, word ^ 1L << bit);
            assertThatThrownBy(() -> words.get(0)).isInstanceOf(DamagedLogException.class);
        }
    }

    @Test
    void aCountOf48BitsIsStoredAsInFormat1() {
        words.set(0, 0x8001_0020_0300L);
        assertThat(buffer.getLong(0)).isEqualTo(0x8321_8001_0020_0300L);
    }
}
