package vmpi.pml.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;
import vmpi.btl.FragmentSizes;
import vmpi.pml.Header;

class WireTest {
    @ParameterizedTest
    @ValueSource(longs = {8, (1L << 47) - 8, 1L << 47, (1L << 53) - 8})
    void aLocatorDisturbsNoOtherField(long locator) {
        Header sent = new Header();
        sent.locator = locator;
        sent.digest = 0x5A5A5A5;
        sent.tag = 7;

        Fragment fragment = Wire.message(new FragmentPool(new FragmentSizes(16, 16)).user(), Wire.EAGER, sent);

        assertThat(Wire.isPlainEager(fragment.word0)).isTrue();
        assertThat(Wire.decode(0, fragment, new Header()))
                .usingRecursiveComparison()
                .isEqualTo(sent);
    }
}
