package vmpi.vprotocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.pml.Interposer;
import vmpi.vprotocol.example.ExampleProtocol;

class VLayerTest {
    @Test
    void noProtocolIsSelectedByDefault() {
        assertThat(VLayer.select(new Settings(Map.of()))).isEmpty();
    }

    @Test
    void aProtocolIsSelectedByItsName() {
        assertThat(VLayer.select(selecting("Example"))).containsInstanceOf(ExampleProtocol.class);
    }

    @Test
    void anUnknownNameIsRefusedWithTheKnownOnes() {
        assertThatThrownBy(() -> VLayer.select(selecting("optimist")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("\"optimist\", which is unknown", "example");
    }

    private static Settings selecting(String protocol) {
        return new Settings(Map.of(Interposer.SELECTOR.name(), protocol));
    }
}
