package vmpi.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import vmpi.mca.Component;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Framework;
import vmpi.mca.Setting;
import vmpi.output.Console;
import vmpi.output.Version;
import vmpi.rank.Catalog;
import vmpi.timer.TimerComponent;
import vmpi.vprotocol.VLayer;

/** The command {@code mpiinfo}. */
@Command(
        name = "mpiinfo",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        description = "Lists vmpi's components and settings, and those of the protocols on CLASSPATH.")
public final class Mpiinfo implements Callable<Integer> {
    @Parameters(paramLabel = "WORD", arity = "0..1", description = "Only the settings whose names contain this.")
    private String word = "";

    private Mpiinfo() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Mpiinfo()).setExpandAtFiles(false).execute(args));
    }

    @Override
    public Integer call() {
        try {
            OutsideProtocols.include(OutsideProtocols.inherited(), Path.of(""));
            if (word.isEmpty()) {
                System.out.println(new Version().getVersion()[0] + "\n");
                print("Protocols ", VLayer.framework());
                print("Transports", Catalog.transports());
                print("Timers    ", TimerComponent.framework());
                System.out.println();
            }
            chosenSettings().forEach(Mpiinfo::print);
            return 0;
        } catch (ConfigurationException e) {
            System.err.println("mpiinfo: " + Console.harmless(String.valueOf(e.getMessage())));
            return 1;
        }
    }

    private List<Setting<?>> chosenSettings() {
        Map<String, Setting<?>> all = JobSettings.declared();
        List<Setting<?>> chosen = all.values().stream()
                .filter(setting -> setting.name().contains(word))
                .toList();
        if (chosen.isEmpty()) {
            throw new ConfigurationException(
                    "no setting's name contains " + word + "." + JobSettings.suggestion(word, all.keySet()));
        }
        return chosen;
    }

    private static void print(String kind, Framework<? extends Component> framework) {
        System.out.println(kind + "  "
                + framework.components().stream().map(Component::name).collect(Collectors.joining(", ")));
    }

    private static void print(Setting<?> setting) {
        String value = setting.defaultValue().isEmpty() ? "" : " = " + setting.defaultValue();
        System.out.println(setting.name() + value + "  (" + setting.unit() + ")\n    " + setting.help());
    }
}
