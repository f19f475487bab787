package vmpi.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import vmpi.coordinator.Order;

class CoresTest {
    private static final Cores TWO_SOCKETS =
            new Cores(List.of(List.of(List.of(0, 4), List.of(1, 5)), List.of(List.of(2, 6), List.of(3, 7))));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "core|1|1|false|1,5",
                "core|1|1|true|2,6",
                "core|1|2|false|2,3,6,7",
                "core|4|1|false|0,4",
                "socket|1|1|false|0,1,4,5"
            })
    void aRankIsBoundToWholeCores(String unit, int index, int width, boolean spread, String processors) {
        assertThat(TWO_SOCKETS.processorsFor(new Order.Bind(unit, index, width, spread)))
                .isEqualTo(processors);
    }
}
