package vmpi.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SerialTest {
    @Test
    void theLengthTellsTheNumberOfObjects() {
        SplittableRandom dice = new SplittableRandom(1);
        for (int trial = 0; trial < 20_000; trial++) {
            int objects = 1 + dice.nextInt(1 << dice.nextInt(25));
            long stream = objects + dice.nextLong(1L << dice.nextInt(30));

            long length = Serial.paddedLength(stream, objects);

            assertThat(Serial.objectsIn(length)).isEqualTo(objects);
            assertThat(length - stream).isBetween(0L, 32L * objects - 1);
        }
    }

    @Test
    void objectsThatWereOneStayOne() {
        int[] row = {1, 2};

        Object[] copies = Serial.read(Serial.write(new Object[] {row, null, row}));

        assertThat(copies).containsExactly(row, null, row);
        assertThat(copies[0]).isSameAs(copies[2]).isNotSameAs(row);
        assertThat(Serial.read(Serial.write(new Object[0]))).isEmpty();
    }

    @Test
    void otherBytesAreRefused() {
        assertThatThrownBy(() -> Serial.read(new byte[33]))
                .hasMessageContaining("MPI_ERR_TYPE: a message of 33 bytes cannot be read as objects");
    }
}
