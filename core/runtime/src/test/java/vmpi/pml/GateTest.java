package vmpi.pml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
    /** One call is made, and then a restore skips to the 50th. 0 stands for no call. */
    @ParameterizedTest
    @CsvSource({"0, 0", "1, 1", "20, 51", "50, 51", "55, 55"})
    void anActionRunsOnceAtItsCallOrRightAfterTheRestoreThatSkipsIt(long asked, long expected) {
        Gate gate = new Gate();
        List<Long> ran = new ArrayList<>();
        gate.atCall(asked, () -> ran.add(gate.calls()));
        gate.enter();
        gate.countOnFrom(50);
        gate.exit();
        for (int i = 0; i < 10; i++) {
            gate.enter();
            gate.exit();
        }

        assertThat(ran)
                .isEqualTo(
                        LongStream.of(expected).filter(call -> call > 0).boxed().toList());
    }
}
