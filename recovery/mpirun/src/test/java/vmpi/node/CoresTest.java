package vmpi.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import vmpi.coordinator.Order;

class CoresTest {
    private static final Cores TWO_SOCKETS = new Cores(
            List.of(0, 1, 2, 3, 4, 5, 6, 7),
            (processor, unit) -> String.valueOf(
                    switch (unit) {
                        case HWTHREAD -> processor;
                        case CORE, L1CACHE, L2CACHE -> processor % 4;
                        case L3CACHE, NUMA, SOCKET -> processor % 4 / 2;
                        case BOARD -> 0;
                    }));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "core|''|core|1|1|board|1|1,5",
                "core|''|core|1|1|socket|1|2,6",
                "core|''|core|1|1|socket|2|1,5",
                "core|''|core|1|2|board|1|2,3,6,7",
                "core|''|core|4|1|board|1|0,4",
                "numa|''|core|1|1|board|1|0,1,4,5",
                "hwthread|''|hwthread|1|1|board|1|4",
                "core|1,3|core|1|1|board|1|3,7",
                "none|1:*|core|0|1|board|1|2,3,6,7",
                "none|1:0;0:1|core|0|1|board|1|1,2,5,6"
            })
    void aRankGetsItsProcessors(
            String unit,
            String cores,
            String cpu,
            int index,
            int width,
            String dealtTo,
            int inARow,
            String processors) {
        assertThat(TWO_SOCKETS.processorsFor(new Order.Bind(unit, cores, cpu, index, width, dealtTo, inARow)))
                .isEqualTo(processors);
    }

    @Test
    void aCoreThatIsNotThereIsNamed() {
        assertThatThrownBy(() -> TWO_SOCKETS.processorsFor(new Order.Bind("none", "4", "core", 0, 1, "board", 1)))
                .hasMessageContaining("core 4", "0 to 3");
    }
}
