package vmpi.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static vmpi.node.JavaLine.TOOL_OPTIONS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import vmpi.control.Dialect;
import vmpi.control.Sessions;
import vmpi.coordinator.Order;
import vmpi.mca.ConfigurationException;
import vmpi.os.Executables;
import vmpi.os.RawText;
import vmpi.os.UserEnvironment;

/**
 * How a rank is started. vmpi's jar goes on the boot class path, so that it wins over any {@code mpi.jar} and works with
 * {@code -jar}, and is the agent that connects the JVM before {@code main}. A script's JVM gets both from a variable.
 */
final class RankCommand {

    /** The archive of a rank's classes that the commands in {@code bin} have made for this JVM, if any. */
    private static final @Nullable String CLASS_DATA = System.getProperty("vmpi.rank.classes");

    private final Order.Launch launch;
    private final Dialect dialect;
    private final String jar;
    private final List<String> command;
    private final Path workingFolder;
    private final String processors;
    private final List<String> words = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private final byte[] echo;

    RankCommand(Order.Launch launch, Dialect dialect) {
        this.launch = launch;
        this.dialect = dialect;
        this.jar = OwnJars.of(dialect).toString();
        this.command = List.of(launch.command());
        this.workingFolder = Path.of(launch.workingFolder());
        String program = locate(command.get(0), workingFolder, launch.variables());
        environment.putAll(launch.variables());
        if (Boolean.getBoolean(Daemon.WANTS_UTF_8) && UserEnvironment.isAscii() && !environment.containsKey("LANG")) {
            environment.putIfAbsent("LC_CTYPE", "C.UTF-8");
        }
        environment.computeIfPresent(JavaLine.CLASSPATH, (name, path) -> path + File.pathSeparator + ".");
        processors = launch.bind().isNone() ? "" : Cores.ofThisHost().processorsFor(launch.bind());
        if (!processors.isEmpty()) {
            Path taskset = Executables.onPath("taskset")
                    .orElseThrow(() ->
                            new ConfigurationException("binding needs the program taskset. Give --bind-to none."));
            words.addAll(List.of(taskset.toString(), "-c", processors));
        }
        words.add(program);
        if (isJava()) {
            words.addAll(jvmOptions(program));
            echo = new byte[0];
        } else {
            String ours = jvmOptions(program).stream().map(RankCommand::quote).collect(Collectors.joining(" "));
            String all = (ours + " " + variable(TOOL_OPTIONS, environment)).strip();
            environment.put(TOOL_OPTIONS, all);
            echo = ("Picked up " + TOOL_OPTIONS + ": " + all + "\n").getBytes(UTF_8);
        }
        List<String> line = isJava() && launch.isProtected() && launch.incarnation() > 0
                ? StackSize.ofReplacement(ownOptions())
                        .map(option -> JavaLine.withLastOption(command, option))
                        .orElse(command)
                : command;
        words.addAll(JavaLine.arguments(line, jar, environment.getOrDefault(JavaLine.CLASSPATH, ".")));
    }

    /** The processors that it is bound to; empty for all. */
    String processors() {
        return processors;
    }

    boolean isJava() {
        return JavaLine.isJava(command);
    }

    /** The line with which a script's JVM repeats the options that it has been given, which is not shown. */
    byte[] echo() {
        return echo;
    }

    ProcessBuilder builder(Path session) {
        ProcessBuilder builder =
                new ProcessBuilder().directory(workingFolder.toFile()).redirectErrorStream(launch.mergesErrors());
        UserEnvironment.restore(builder.environment());
        Map<String, String> variables = new HashMap<>(environment);
        variables.put("PWD", workingFolder.toString());
        variables.put(Sessions.FOLDER_VARIABLE, session.toString());
        variables.put(Sessions.NAME_VARIABLE, launch.name());
        variables.put(Sessions.INCARNATION_VARIABLE, String.valueOf(launch.incarnation()));
        RawText.apply(builder, words, variables);
        return builder;
    }

    private List<String> jvmOptions(String program) {
        boolean plain = JavaLine.isPlain(command);

        List<String> options = new ArrayList<>(List.of(
                "-Xbootclasspath/a:" + jar,
                // Both load the agent, but -javaagent also adds a module, and the JVM then cannot use its archived
                // module graph.
                (plain ? "-agentlib:instrument=" : "-javaagent:") + jar,
                // A killed JVM would leave its counters behind, in shared memory.
                "-XX:+PerfDisableSharedMem",
                // Moving the archived classes to a random address takes 20 ms, and gives each rank its own copy of
                // them.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:ArchiveRelocationMode=0",
                "-Dsun.misc.unsafe.memory.access=allow"));
        if (JavaLine.runsModule(command)) {
            options.add("--add-modules=ALL-DEFAULT");
        }
        boolean compilesAsTold = leavesCompilingOpen();
        options.addAll(CompilerOptions.of(launch.isProtected(), compilesAsTold && compilerLacksCore()));
        if (launch.isProtected()
                && compilesAsTold
                && isThisJava(program)
                && CompilerOptions.keepsBlackholesArguments(Runtime.version())) {
            options.addAll(CompilerOptions.KEEP_WITHOUT_CALLS);
        }
        if (launch.isProtected()) {
            options.addAll(List.of(JavaLine.VM_OUTPUT_TO_ERROR, "-Xlog:all=off", "-Xlog:all=warning:stderr"));
            // Flight Recorder greets on standard output, with its process id, if its warnings are on anywhere.
            options.add("-Xlog:jfr+startup=error:stderr");
            // The agent rewrites Object.hashCode, which the JIT's intrinsic would bypass.
            // The property tells the agent that the intrinsic is off.
            options.addAll(List.of("-XX:DisableIntrinsic=_hashCode", "-Dvmpi.hashcode.called=true"));
        }
        if (CLASS_DATA != null && plain && dialect == Dialect.own() && isThisJava(program)) {
            // Without -Xlog, a JVM that cannot use all of the archive prints a warning.
            options.addAll(List.of("-XX:SharedArchiveFile=" + CLASS_DATA, "-Xlog:cds*=off", "-Xlog:cds*=off:stderr"));
            options.add("-Dvmpi.rewritten.classes=" + CLASS_DATA + "-rewritten-" + new File(jar).lastModified());
        }
        launch.properties().forEach((name, value) -> options.add("-D" + name + "=" + value));
        return options;
    }

    /** A script's options cannot be seen. */
    private boolean leavesCompilingOpen() {
        return isJava() && CompilerOptions.areLeftOpen(ownOptions());
    }

    /** The user's, on the command line and in variables. */
    private List<String> ownOptions() {
        List<String> options = new ArrayList<>(JavaLine.options(command));
        for (String name : List.of(TOOL_OPTIONS, "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            options.add(variable(name, environment));
        }
        return options;
    }

    private boolean compilerLacksCore() {
        int localRanks = Integer.parseInt(launch.variables().getOrDefault("OMPI_COMM_WORLD_LOCAL_SIZE", "1"));
        return CompilerOptions.lacksCore(localRanks, Runtime.getRuntime().availableProcessors(), !processors.isEmpty());
    }

    private static boolean isThisJava(String program) {
        try {
            return Files.isSameFile(Path.of(program), Path.of(System.getProperty("java.home"), "bin", "java"));
        } catch (IOException e) {
            return false;
        }
    }

    /** As Open MPI does, this looks in the working directory after the path. */
    static String locate(String program, Path workingFolder, Map<String, String> variables) {
        if (!Files.isDirectory(workingFolder)) {
            throw new ConfigurationException("the working directory " + workingFolder + " does not exist.");
        }
        String path = program.contains("/") ? "." : variable("PATH", variables) + File.pathSeparator + ".";
        return Executables.search(program, path, workingFolder)
                .or(() -> Executables.search(program, ".", Path.of("")))
                .or(() -> Executables.search(program, System.getProperty("java.home") + "/bin", Path.of("")))
                .orElseThrow(() -> new ConfigurationException(
                        Files.exists(workingFolder.resolve(program))
                                ? "cannot run " + program + ": it is not an executable file."
                                : "cannot find the program " + program + ". A class is run as: mpirun java CLASS."))
                .toString();
    }

    private static String variable(String name, Map<String, String> given) {
        return given.getOrDefault(name, UserEnvironment.variables().getOrDefault(name, ""));
    }

    /** The JVM splits the variable at blanks outside quotes, and knows no backslash. */
    private static String quote(String option) {
        return "\"" + option.replace("\"", "\"'\"'\"") + "\"";
    }
}
