package vmpi.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.Stack;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import vmpi.coordinator.Chaos;
import vmpi.coordinator.RecoveryPolicy;
import vmpi.job.JobFolder;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.node.JavaLine;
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
            "       mpirun [OPTION]... --resume DIR",
            "       mpirun --replay DIR --rank N [--debug PORT] [java ...]"
        },
        description =
                "Runs an MPI job, here or on many hosts. With -Dmpi.vprotocol=pessimist, a rank that dies is restarted.",
        footer = "%nLong options take one dash or two. Join several programs, each after its own options, with \":\".")
final class MpirunOptions {
    private static final String JOIN = ":";

    @Mixin
    private ProgramOptions program = new ProgramOptions();

    @Mixin
    private PlacementOptions placement = new PlacementOptions();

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
                    "Kill ranks: at random intervals with every=2s[,kills=N][,seed=N][,rank=R], at a rank's nth MPI call with rank=R,call=N, or after each of its first n saves with rank=R,saves=N. May be repeated.")
    private List<String> chaos = new ArrayList<>();

    @Option(
            names = {"--resume", "-resume"},
            paramLabel = "DIR",
            description = "Continue the job whose folder this is.")
    private @Nullable Path resume;

    @Option(
            names = {"--accept-changed-classes", "-accept-changed-classes"},
            description = "With --resume: go on though class files have changed. The new ones count from then on.")
    private boolean acceptChangedClasses;

    @Option(
            names = {"--gather", "-gather"},
            paramLabel = "DIR",
            description = "When the job ends, fails or gets SIGTERM, collect every host's logs in this folder.")
    private @Nullable Path gather;

    @Mixin
    private ReplayOptions replay = new ReplayOptions();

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
                    explain(e, parser.getCommandSpec().optionsMap().keySet()));
        }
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

    boolean namesHosts() {
        return program.namesHosts();
    }

    JobSpec newJob(Consumer<String> notes) {
        require(!acceptChangedClasses, "--accept-changed-classes goes with --resume.");
        List<JobSpec.Program> programs = new ArrayList<>();
        Settings settings = JobSettings.ofEnvironment(System.getenv());
        for (MpirunOptions part = this; part != null; part = part.next()) {
            List<String> words =
                    part.command.stream().takeWhile(word -> !word.equals(JOIN)).toList();
            require(!words.isEmpty(), "no program to run. Try: mpirun -np 4 java Main, or mpirun --help.");
            programs.add(part.program.program(words, program, notes));
            settings =
                    settings.with(part.givenSettings(notes)).with(JobSettings.known(JavaLine.settings(words), notes));
            properties.putAll(part.properties);
        }
        OutsideProtocols.include(programs, settings);
        return new JobSpec(programs, properties, JobSettings.checked(settings), tagOutput);
    }

    /** Settings given now win over the recorded ones, but not over those after {@code java}. */
    JobSpec resumedJob(JobSpec recorded, Consumer<String> notes) {
        require(command.isEmpty(), "--resume takes the command line from the job's folder; give no program.");
        Settings given = givenSettings(notes);
        require(
                !given.has(Interposer.SELECTOR) && !given.has(JobFolder.DIR),
                "--resume keeps the job's protocol and folder.");
        OutsideProtocols.include(recorded.programs(), recorded.settings());
        Map<String, String> all = new LinkedHashMap<>(recorded.properties());
        all.keySet().removeAll(given.asMap().keySet());
        all.putAll(properties);
        return new JobSpec(
                recorded.programs().stream()
                        .map(each -> program.resumed(each, notes))
                        .toList(),
                all,
                JobSettings.checked(recorded.settings().with(given)),
                tagOutput || recorded.tagOutput());
    }

    Chaos chaos(int size) {
        return new Chaos(chaos, size, () -> new Random().nextInt(1_000_000));
    }

    private Settings givenSettings(Consumer<String> notes) {
        Settings settings = JobSettings.ofMca(mca, notes)
                .with(JobSettings.known(properties, notes))
                .with(placement.settings());
        return maxRestarts == null ? settings : settings.with(RecoveryPolicy.MAX_RESTARTS, maxRestarts);
    }

    /** The options and command after the first colon. */
    private @Nullable MpirunOptions next() {
        int colon = command.indexOf(JOIN);
        return colon < 0
                ? null
                : parse(command.subList(colon + 1, command.size()).toArray(String[]::new));
    }

    private static String explain(CommandLine.ParameterException refusal, Set<String> options) {
        if (refusal instanceof CommandLine.UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().get(0);
            return "unknown option " + word + "." + JobSettings.suggestion(word, options) + " See mpirun --help.";
        }
        return refusal.getMessage() + ". See mpirun --help.";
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
