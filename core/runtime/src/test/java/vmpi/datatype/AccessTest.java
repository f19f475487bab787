package vmpi.datatype;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import vmpi.memory.Region;

class AccessTest {
    /** A message's element is logged, and a replay from a checkpoint has not used its views as the first run had. */
    @Test
    void aViewOfNothingDoesNotDependOnWhatItViewedBefore() {
        Region used = Access.READ.view(new Region(), new int[4], 4, TypeMap.INT);
        assertThat(Access.READ.view(used, new int[0], 0, TypeMap.INT))
                .usingRecursiveComparison()
                .isEqualTo(new Region());
    }
}
