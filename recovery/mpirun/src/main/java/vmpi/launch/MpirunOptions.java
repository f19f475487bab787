package vmpi.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import vmpi.control.Dialect;
import vmpi.coordinator.Chaos;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.error.Shell;
import vmpi.job.JobFolder;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.node.JavaLine;
import vmpi.os.UserEnvironment;
import vmpi.output.OutputSettings;
import vmpi.output.Version;
import vmpi.place.Rankfile;
import vmpi.pml.Interposer;

/** {@code mpirun}'s command line. {@link OptionWords} has the other spellings that Open MPI takes. */
@Command(
        name = "mpirun",
        separator = " ",
        sortOptions = false,
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        customSynopsis = {
            "mpirun [OPTION]... java [JAVA OPTION]... CLASS [ARGUMENT]...",
            "       mpirun [OPTION]... SCRIPT [ARGUMENT]...",
            "       mpirun [OPTION]... --resume DIR",
            "       mpirun --replay DIR --rank N [--debug PORT] [java ...]"
        },
        description =
                "Runs an MPI job, here or on many hosts. With -Dmpi.vprotocol=pessimist, a rank that dies is restarted.",
        footer = "%nLong options take one dash or two. Join several programs, each after its own options, with \":\".%n"
                + "Open MPI's other options work too, or say why not: see docs/migrating.md.")
final class MpirunOptions {
    static final String JOIN = ":";

    @Mixin
    private ProgramOptions program = new ProgramOptions();

    @Option(
            names = "--app",
            paramLabel = "FILE",
            description = "Several programs, one a line, each after its own options.")
    private @Nullable Path appFile;

    @Mixin
    private PlacementOptions placement = new PlacementOptions();

    @Option(
            names = "-D",
            paramLabel = "NAME=VALUE",
            mapFallbackValue = "",
            description = "A setting, or another system property for the ranks.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = "--mca",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            arity = "2",
            description = "A setting: a_b stands for mpi.a.b.")
    private List<String> mca = new ArrayList<>();

    @Option(
            names = "--tune",
            paramLabel = "FILE",
            split = ",",
            description = "Settings from a file, as NAME = VALUE or with --mca and -x.")
    private List<Path> tuneFiles = new ArrayList<>();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private RunOptions run = new RunOptions();

    @Option(
            names = "--max-restarts",
            paramLabel = "N",
            description = "How often in a row a rank is restarted without progress. Default: 10.")
    private @Nullable String maxRestarts;

    @Option(
            names = "--chaos",
            paramLabel = "[SCHEDULE]",
            hideParamSyntax = true,
            arity = "0..1",
            parameterConsumer = Schedule.class,
            description =
                    "Kill ranks: at random intervals with every=2s[,kills=N][,seed=N][,rank=R], at a rank's nth MPI call with rank=R,call=N, or after each of its first n saves with rank=R,saves=N. May be repeated.")
    private List<String> chaos = new ArrayList<>();

    @Option(names = "--resume", paramLabel = "DIR", description = "Continue the job whose folder this is.")
    private @Nullable Path resume;

    @Option(
            names = "--accept-changed-classes",
            description =
                    "For a job that continues: go on though class files have changed. The new ones count from then on.")
    private boolean acceptChangedClasses;

    @Option(
            names = "--gather",
            paramLabel = "DIR",
            description =
                    "Keep the job's checkpoints in this folder as it runs, and its logs when it ends. The same line then continues it.")
    private @Nullable Path gather;

    @Mixin
    private ReplayOptions replay = new ReplayOptions();

    @Parameters(hidden = true)
    private List<String> command = new ArrayList<>();

    /** The options and command of each program. */
    private final List<MpirunOptions> parts = new ArrayList<>();

    /** Returns null after printing help. Throws {@link ConfigurationException}, like the other methods. */
    static @Nullable MpirunOptions parse(List<String> words, Consumer<String> notes) {
        MpirunOptions options = new MpirunOptions();
        CommandLine parser = options.read(words, notes);
        if (parser.isUsageHelpRequested()) {
            parser.setSeparator(" ")
                    .setUsageHelpWidth(110)
                    .setUsageHelpLongOptionsMaxWidth(32)
                    .usage(System.out);
        } else if (parser.isVersionHelpRequested()) {
            parser.printVersionHelp(System.out);
        } else {
            options.split(notes);
            return options;
        }
        return null;
    }

    @Nullable
    Path resumedFolder() {
        return resume;
    }

    boolean acceptsChangedClasses() {
        return acceptChangedClasses;
    }

    @Nullable
    Path gatherFolder() {
        return gather == null ? null : gather.toAbsolutePath().normalize();
    }

    Optional<OfflineReplay.Request> replay() {
        return replay.request(command);
    }

    RunOptions run() {
        return run;
    }

    boolean namesHosts() {
        return program.namesHosts();
    }

    JobSpec newJob(Consumer<String> notes) {

        Settings settings =
                McaParameters.ofSurroundings(UserEnvironment.variables(), notes).with(givenSettings(notes));
        for (MpirunOptions part : parts) {
            require(!part.command.isEmpty(), "no program to run. Try: mpirun -np 4 java Main, or mpirun --help.");
            settings = settings.with(part == this ? Settings.DEFAULTS : part.givenSettings(notes))
                    .with(JobSettings.known(JavaLine.settings(part.command), notes));
            properties.putAll(part.properties);
        }
        List<JobSpec.Program> programs = new ArrayList<>();
        for (MpirunOptions part : parts) {
            programs.add(part.program.program(
                    part.command,
                    part == this || appFile == null ? program.withOnlyHosts() : program,
                    settings,
                    notes));
        }
        programs = PlacementOptions.inSequence(PlacementOptions.shareHosts(programs), settings);
        OutsideProtocols.include(programs, settings);
        settings = OutputOptions.withAbsolutePaths(JobSettings.checked(settings));
        return new JobSpec(programs, properties, settings, settings.get(OutputOptions.TAG));
    }

    /** Settings given now win over the recorded ones, but not over those after {@code java}. */
    JobSpec resumedJob(JobSpec recorded, Consumer<String> notes) {
        require(
                command.isEmpty() && appFile == null,
                "--resume takes the command line from the job's folder; give no program.");
        Settings given = OutputOptions.withAbsolutePaths(givenSettings(notes));
        require(
                !given.has(Interposer.SELECTOR) && !given.has(JobFolder.DIR),
                "--resume keeps the job's protocol and folder.");
        Settings settings = recorded.settings().with(given);
        List<Setting<?>> kept = new ArrayList<>(OutputSettings.ALL);
        kept.addAll(List.of(StandardInput.READER, Dialect.SETTING, Rankfile.FILE));
        if (settings.get(OutputSettings.TIMESTAMP)
                || !settings.get(OutputSettings.DIR).isEmpty()
                || !settings.get(OutputSettings.FILE).isEmpty()) {
            kept.add(OutputOptions.TAG);
        }
        kept.forEach(setting -> require(
                settings.get(setting).equals(recorded.settings().get(setting)),
                "--resume cannot change " + setting.name() + "."));
        program.requireSameJob(recorded);
        OutsideProtocols.include(recorded.programs(), recorded.settings());
        Map<String, String> all = new LinkedHashMap<>(recorded.properties());
        all.keySet().removeAll(given.asMap().keySet());
        all.putAll(properties);
        return new JobSpec(
                recorded.programs().stream()
                        .map(each -> program.resumed(each, notes))
                        .toList(),
                all,
                JobSettings.checked(settings),
                settings.get(OutputOptions.TAG) || recorded.tagOutput());
    }

    /** A digest of what makes two command lines those of the same job. Hosts, placement and the options of one run may differ. */
    String identity() {
        List<String> words = new ArrayList<>(mca);
        for (MpirunOptions part : parts) {
            words.addAll(part.program.identity());
            words.addAll(part.command);
            words.add(JOIN);
        }
        new TreeMap<>(properties).forEach((name, value) -> words.add(name + "=" + value));
        return UUID.nameUUIDFromBytes(Shell.quote(words).getBytes(UTF_8)).toString();
    }

    Chaos chaos(int size) {
        return new Chaos(chaos, size, () -> new Random().nextInt(1_000_000));
    }

    private CommandLine read(List<String> words, Consumer<String> notes) {
        CommandLine parser = new CommandLine(this)
                .setSeparator("=")
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setAllowOptionsAsOptionParameters(true)
                .setOverwrittenOptionsAllowed(true);
        try {
            parser.parseArgs(
                    OptionWords.spell(words, parser.getCommandSpec(), notes).toArray(String[]::new));
            return parser;
        } catch (CommandLine.ParameterException e) {
            throw new ConfigurationException(e.getMessage() + ". See mpirun --help.");
        }
    }

    /** Reads the programs after each colon, or those of the appfile. */
    private void split(Consumer<String> notes) {
        require(appFile == null || command.isEmpty(), "--app takes the programs from its file; give no other.");
        MpirunOptions part = appFile == null ? this : part(AppFile.read(appFile), notes);
        for (int colon; (colon = part.command.indexOf(JOIN)) >= 0; ) {
            List<String> words = part.command;
            part.command = words.subList(0, colon);
            parts.add(part);
            part = part(words.subList(colon + 1, words.size()), notes);
        }
        parts.add(part);
    }

    /** What holds for the whole run may stand before any program. */
    private MpirunOptions part(List<String> words, Consumer<String> notes) {
        MpirunOptions part = new MpirunOptions();
        CommandLine.ParseResult given = part.read(words, notes).getParseResult();
        CommandSpec ofRun = CommandSpec.forAnnotatedObject(run);
        for (OptionSpec option : given.matchedOptions()) {
            OptionSpec own = ofRun.findOption(option.longestName());
            if (own != null) {
                own.setValue(option.<Object>getValue());
            }
            require(
                    !Set.of("--app", "--resume", "--replay", "--help", "--version")
                            .contains(option.longestName()),
                    option.longestName() + " must come before the first program.");
        }
        chaos.addAll(part.chaos);
        gather = part.gather == null ? gather : part.gather;
        return part;
    }

    private Settings givenSettings(Consumer<String> notes) {
        Settings settings = McaParameters.ofOptions(tuneFiles, mca, notes)
                .with(JobSettings.known(properties, notes))
                .with(placement.settings())
                .with(output.settings());
        return maxRestarts == null ? settings : settings.with(RecoveryPolicy.MAX_RESTARTS, maxRestarts);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ConfigurationException(otherwise);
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
