package vmpi.launch;

import java.io.File;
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
import vmpi.mca.Settings;
import vmpi.mca.Units;
import vmpi.os.UserEnvironment;
import vmpi.output.Console;
import vmpi.output.Version;
import vmpi.rank.Catalog;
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
                print("Timers    ", Catalog.timers());
                System.out.println();
            }
            Settings given = McaParameters.ofSurroundings(UserEnvironment.variables(), note -> {});
            chosenSettings().forEach(setting -> print(setting, given));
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

    private static void print(Setting<?> setting, Settings given) {
        String value = given.has(setting)
                ? given.asMap().get(setting.name()) + ", from your mca-params.conf or environment"
                : actualDefault(setting);
        System.out.println(Console.harmless(setting.name() + (value.isEmpty() ? "" : " = " + value) + "  ("
                + setting.unit() + ")\n    " + setting.help()));
    }

    /** For some settings the declared default is only a ceiling, or a choice that is made later. */
    private static String actualDefault(Setting<?> setting) {
        String declared = setting.defaultValue();
        return switch (setting.name()) {
            case "mpi.vprotocol.max.size" ->
                Units.bytes(new File(System.getProperty("java.io.tmpdir")).getUsableSpace() / 2)
                        + " here, divided among the ranks";
            case "mpi.vprotocol.segment.size" -> declared + ", or a sixteenth of the quota if that is less";
            case "mpi.pml.unexpected.limit" -> declared + ", or a quarter of the rank's heap if that is less";
            case "mpi.btl.eager.limit" -> declared + ", or 128k in the mpiJava dialect";
            case "mpi.plm.rsh.agent" -> System.getenv("SLURM_JOB_ID") == null ? declared : "srun";
            case "mpi.timer" -> Catalog.timers().select(Settings.DEFAULTS).name();
            case "mpi.btl" -> "self,shm, and tcp between hosts";
            default -> declared;
        };
    }
}
