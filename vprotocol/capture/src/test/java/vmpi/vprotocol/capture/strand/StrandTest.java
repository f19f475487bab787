package vmpi.vprotocol.capture.strand;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrandTest {
    @ParameterizedTest
    @ValueSource(strings = {"1", "0", "1 1 0", "0 1 7 1 7", "7 8 9 0"})
    void aRestoredStrandMakesTheChildrenThatTheSavedOneWouldHave(String earlierSites) {
        Strand saved = new Strand(5, false, false);
        Arrays.stream(earlierSites.split(" ")).mapToLong(Long::parseLong).forEach(saved::child);

        Strand restored = StrandCopies.strand(StrandCopies.describe(saved));

        assertThat(saved.isUnused()).isFalse();
        for (long site : new long[] {11, Strand.FORKED, 0, 7, Strand.FORKED, 12}) {
            assertThat(restored.child(site).id()).isEqualTo(saved.child(site).id());
        }
    }
}
