package vmpi.vprotocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Framework;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.mca.ThreadLevel;
import vmpi.pml.Interposer;
import vmpi.vprotocol.log.LogLimits;

/** Selects a protocol, and puts it around the host and the timer. */
public final class VLayer implements Interposer {
    /** The protocol that the settings name, if any. An unknown name is a {@link ConfigurationException}. */
    public static Optional<ProtocolComponent> select(Settings settings) {
        return settings.get(SELECTOR).isEmpty()
                ? Optional.empty()
                : Optional.of(framework().select(settings));
    }

    @Override
    public Above wrap(Below below) {
        return select(below.settings())
                .filter(protocol -> !protocol.logs() || below.folder().isPresent())
                .map(protocol -> new Above(protocol.open(below), protocol.timer(below), protocol.threadLevel()))
                .orElseGet(() -> new Above(below.host(), below.timer(), ThreadLevel.MULTIPLE));
    }

    @Override
    public List<Setting<?>> settings() {
        List<Setting<?>> all = new ArrayList<>(LogLimits.SETTINGS);
        framework().components().forEach(protocol -> all.addAll(protocol.settings()));
        return all;
    }

    private static Framework<ProtocolComponent> framework() {
        return Framework.load(ProtocolComponent.class, SELECTOR);
    }
}
