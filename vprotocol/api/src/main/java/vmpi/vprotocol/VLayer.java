package vmpi.vprotocol;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import vmpi.error.Shell;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Framework;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.mca.ThreadLevel;
import vmpi.pml.Interposer;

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
        ProtocolComponent protocol = framework().select(below.settings());
        if (protocol.logs() && below.folder().isEmpty()) {
            below.supervisor()
                    .warn("only mpirun can restart a rank, so this run is not protected. Use:\n  "
                            + mpirunLine(protocol, below.directory().size()));
            return new Above(below.host(), below.timer(), ThreadLevel.MULTIPLE);
        }
        return new Above(protocol.open(below), protocol.timer(below), protocol.threadLevel());
    }

    @Override
    public List<Setting<?>> settings() {
        List<Setting<?>> all = new ArrayList<>();
        framework().components().forEach(protocol -> all.addAll(protocol.settings()));
        return all;
    }

    /** The protocols that this thread's class loader offers. */
    public static Framework<ProtocolComponent> framework() {
        return Framework.load(ProtocolComponent.class, SELECTOR);
    }

    private static String mpirunLine(ProtocolComponent protocol, int ranks) {
        List<String> line = new ArrayList<>(List.of("mpirun", "-np", String.valueOf(ranks)));
        line.addAll(List.of("java", "-D" + SELECTOR.name() + "=" + protocol.name()));
        String classPath = System.getProperty("java.class.path", "");
        String command = System.getProperty("sun.java.command", "Main");
        boolean jar = classPath.endsWith(".jar") && command.startsWith(classPath);
        line.addAll(List.of(jar ? "-jar" : "-cp", classPath.isEmpty() ? "." : classPath));
        Arrays.stream(command.substring(jar ? classPath.length() : 0).split(" "))
                .filter(word -> !word.isEmpty())
                .forEach(line::add);
        return Shell.quote(line);
    }
}
