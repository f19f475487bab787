package vmpi.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SparesTest {
    @Test
    void itKeepsNoMoreThanItsLimitAndHandsEachOutOnce() {
        Spares<Integer> spares = new Spares<>(20);
        IntStream.range(0, 30).forEach(spares::giveBack);
        assertThat(spares.take()).isEqualTo(19);
        spares.giveBack(-1);
        assertThat(spares.take()).isEqualTo(-1);
        assertThat(Stream.generate(spares::take).takeWhile(Objects::nonNull))
                .hasSize(19)
                .doesNotHaveDuplicates();
    }
}
