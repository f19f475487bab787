package vmpi.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.Stack;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import vmpi.coordinator.Chaos;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.job.JobFolder;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.output.Version;
import vmpi.pml.Interposer;

/** {@code mpirun}'s command line, in the spellings that Open MPI takes. */
@Command(
        name = "mpirun",
        separator = " ",
        sortOptions = false,
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        customSynopsis = {
            "mpirun [OPTION]... java [JAVA OPTION]... CLASS [ARGUMENT]...",
            "       mpirun [OPTION]... SCRIPT [ARGUMENT]...",
            "       mpirun [OPTION]... --resume DIR"
        },
        description = "Runs an MPI job on this host. With -Dmpi.vprotocol=pessimist, a rank that dies is restarted.",
        footer = "%nLong options take one dash or two.")
final class MpirunOptions {
    private static final List<String> NOT_BUILT = List.of(
            "hostfile",
            "machinefile",
            "host",
            "H",
            "npernode",
            "map-by",
            "rank-by",
            "report-bindings",
            "gather",
            "replay");

    @Option(
            names = {"-n", "-np", "-c", "--n", "--np"},
            paramLabel = "N",
            description = "The number of ranks. Default: one for each core.")
    private int ranks = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "-D",
            paramLabel = "NAME=VALUE",
            mapFallbackValue = "",
            description = "A setting, or another system property for the ranks.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = {"--mca", "-mca", "--gmca", "-gmca"},
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            arity = "2",
            parameterConsumer = Pair.class,
            description = "A setting: a_b stands for mpi.a.b.")
    private List<String> mca = new ArrayList<>();

    @Option(
            names = {"-x", "--x"},
            paramLabel = "NAME[=VALUE]",
            description = "An environment variable for the ranks.")
    private List<String> exports = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wdir", "--wd", "-wd"},
            paramLabel = "DIR",
            description = "The ranks' working directory.")
    private Path workingFolder = Path.of("");

    @Option(
            names = {"--tag-output", "-tag-output"},
            description = "Begin each line of output with its rank.")
    private boolean tagOutput;

    @Option(
            names = {"--max-restarts", "-max-restarts"},
            paramLabel = "N",
            description = "How often in a row a rank is restarted without progress. Default: 10.")
    private @Nullable String maxRestarts;

    @Option(
            names = {"--chaos", "-chaos"},
            paramLabel = "[SCHEDULE]",
            hideParamSyntax = true,
            arity = "0..1",
            parameterConsumer = Schedule.class,
            description =
                    "Kill ranks: at random intervals with every=2s[,kills=N][,seed=N][,rank=R], or at a rank's nth MPI call with rank=R,call=N. May be repeated.")
    private List<String> chaos = new ArrayList<>();

    @Option(
            names = {"--resume", "-resume"},
            paramLabel = "DIR",
            description = "Continue the job whose folder this is.")
    private @Nullable Path resume;

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "none",
            description = "Ranks are never bound to cores.")
    private String binding = "none";

    @SuppressWarnings("UnusedVariable")
    @Option(
            names = {
                "--oversubscribe",
                "-oversubscribe",
                "--allow-run-as-root",
                "-allow-run-as-root",
                "--use-hwthread-cpus",
                "-use-hwthread-cpus"
            },
            description = "Always on.")
    private boolean alwaysOn;

    @Parameters(hidden = true)
    private List<String> command = new ArrayList<>();

    /** Returns null after printing help. Throws {@link ConfigurationException}, like the other methods. */
    static @Nullable MpirunOptions parse(String[] args) {
        MpirunOptions options = new MpirunOptions();
        CommandLine parser = new CommandLine(options)
                .setSeparator("=")
                .setStopAtPositional(true)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true);
        List<String> words = new ArrayList<>(List.of(args));
        if (args.length == 1 && (args[0].equals("-help") || args[0].equals("-version"))) {
            words.set(0, "-" + args[0]);
        }
        try {
            if (parser.parseArgs(words.toArray(new String[0])).isUsageHelpRequested()) {
                parser.setSeparator(" ")
                        .setUsageHelpWidth(110)
                        .setUsageHelpLongOptionsMaxWidth(32)
                        .usage(System.out);
            } else if (parser.isVersionHelpRequested()) {
                parser.printVersionHelp(System.out);
            } else {
                return options;
            }
            return null;
        } catch (CommandLine.ParameterException e) {
            throw new ConfigurationException(
                    explain(e, words, parser.getCommandSpec().optionsMap().keySet()));
        }
    }

    @Nullable
    Path resumedFolder() {
        return resume;
    }

    JobSpec newJob(Consumer<String> notes) {
        require(!command.isEmpty(), "no program to run. Try: mpirun -np 4 java Main, or mpirun --help.");
        require(
                ranks >= 1 && ranks <= Directory.MAX_PEERS,
                "-np is " + ranks + "; expected 1 to " + Directory.MAX_PEERS + ".");
        require(binding.equalsIgnoreCase("none"), notBuilt("--bind-to " + binding));
        int colon = command.indexOf(":");
        require(
                colon < 0
                        || colon + 1 == command.size()
                        || !command.get(colon + 1).matches("--?(n|np|c)"),
                notBuilt("joining programs with \":\""));
        Path folder = workingFolder.toAbsolutePath().normalize();
        Settings settings = JobSettings.ofEnvironment(System.getenv())
                .with(givenSettings(notes))
                .with(JobSettings.known(JavaLine.settings(command), notes));
        return new JobSpec(
                command, ranks, folder, exported(notes), properties, JobSettings.checked(settings), tagOutput);
    }

    /** Settings given now win over the recorded ones, but not over those after {@code java}. */
    JobSpec resumedJob(JobSpec recorded, Consumer<String> notes) {
        require(command.isEmpty(), "--resume takes the command line from the job's folder; give no program.");
        Settings given = givenSettings(notes);
        require(
                !given.has(Interposer.SELECTOR) && !given.has(JobFolder.DIR),
                "--resume keeps the job's protocol and folder.");
        Map<String, String> all = new LinkedHashMap<>(recorded.properties());
        all.keySet().removeAll(given.asMap().keySet());
        all.putAll(properties);
        Map<String, String> variables = new LinkedHashMap<>(recorded.exports());
        exports.forEach(export -> export(export, variables, notes));
        return new JobSpec(
                recorded.command(),
                recorded.ranks(),
                recorded.workingFolder(),
                variables,
                all,
                JobSettings.checked(recorded.settings().with(given)),
                tagOutput || recorded.tagOutput());
    }

    Chaos chaos(int size) {
        return new Chaos(chaos, size, () -> new Random().nextInt(1_000_000));
    }

    private Settings givenSettings(Consumer<String> notes) {
        Settings settings = JobSettings.ofMca(mca, notes).with(JobSettings.known(properties, notes));
        return maxRestarts == null ? settings : settings.with(RecoveryPolicy.MAX_RESTARTS, maxRestarts);
    }

    /** The class path is always among them, since a resumed job needs it. */
    private Map<String, String> exported(Consumer<String> notes) {
        Map<String, String> variables = new LinkedHashMap<>();
        export(JavaLine.CLASSPATH, variables, unset -> {});
        exports.forEach(export -> export(export, variables, notes));
        return variables;
    }

    private static void export(String export, Map<String, String> variables, Consumer<String> notes) {
        String[] parts = export.split("=", 2);
        require(!parts[0].isEmpty(), "-x is \"" + export + "\"; expected NAME or NAME=VALUE.");
        String value = parts.length == 2 ? parts[1] : System.getenv(export);
        if (value == null) {
            notes.accept("-x " + export + " has no effect: that variable is not set.");
        } else {
            variables.put(parts[0], value);
        }
    }

    private static String explain(CommandLine.ParameterException refusal, List<String> words, Set<String> options) {
        for (String word : words) {
            if (word.startsWith("-") && NOT_BUILT.contains(word.replaceAll("^-+|=.*", ""))) {
                return notBuilt(word);
            }
        }
        if (refusal instanceof CommandLine.UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().get(0);
            return "unknown option " + word + "." + JobSettings.suggestion(word, options) + " See mpirun --help.";
        }
        return refusal.getMessage() + ". See mpirun --help.";
    }

    private static String notBuilt(String feature) {
        return "MPI_ERR_UNSUPPORTED_OPERATION: " + feature + " is not supported. vmpi runs one program, on this host.";
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ConfigurationException(otherwise);
        }
    }

    /** Takes two words, even if the second looks like an option. */
    private static final class Pair implements CommandLine.IParameterConsumer {
        @Override
        public void consumeParameters(
                Stack<String> words, CommandLine.Model.ArgSpec option, CommandLine.Model.CommandSpec command) {
            if (words.size() < 2) {
                throw new CommandLine.ParameterException(command.commandLine(), "--mca takes a name and a value");
            }
            option.<List<String>>getValue().addAll(List.of(words.pop(), words.pop()));
        }
    }

    /** Takes the next word only if it is a schedule. */
    private static final class Schedule implements CommandLine.IParameterConsumer {
        @Override
        public void consumeParameters(
                Stack<String> words, CommandLine.Model.ArgSpec option, CommandLine.Model.CommandSpec command) {
            option.<List<String>>getValue()
                    .add(!words.isEmpty() && Chaos.isSpecification(words.peek()) ? words.pop() : "");
        }
    }
}
