package vmpi.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import vmpi.control.Dialects;
import vmpi.control.Sessions;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.name.ProcessName;

/**
 * How a rank is started. vmpi's jar goes on the boot class path, so that it wins over any {@code mpi.jar} and works with
 * {@code -jar}, and is the agent that connects the JVM before {@code main}. A script's JVM gets both from a variable.
 */
final class RankCommand {
    private static final String TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";

    private static final String JAR = System.getProperty("java.class.path");

    private final JobSpec spec;
    private final List<String> words = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private final byte[] echo;

    RankCommand(JobSpec spec) {
        this.spec = spec;
        if (!Files.isDirectory(spec.workingFolder())) {
            throw new ConfigurationException("the working directory " + spec.workingFolder() + " does not exist.");
        }
        environment.putAll(spec.exports());
        environment.computeIfPresent(JavaLine.CLASSPATH, (name, path) -> path + File.pathSeparator + ".");
        words.addAll(inOwnSession(locate(spec.command().get(0))));
        if (isJava()) {
            words.addAll(jvmOptions());
            echo = new byte[0];
        } else {
            String ours = jvmOptions().stream().map(RankCommand::quote).collect(Collectors.joining(" "));
            String all = (ours + " " + variable(TOOL_OPTIONS)).strip();
            environment.put(TOOL_OPTIONS, all);
            echo = ("Picked up " + TOOL_OPTIONS + ": " + all + "\n").getBytes(UTF_8);
        }
        words.addAll(JavaLine.arguments(spec.command(), JAR, environment.getOrDefault(JavaLine.CLASSPATH, ".")));
    }

    /** The start of a command whose process leads a new group, out of the terminal's reach, if the system allows. */
    static List<String> inOwnSession(String program) {
        return search("setsid", Objects.requireNonNullElse(System.getenv("PATH"), ""), Path.of(""))
                .map(setsid -> List.of(setsid.toString(), program))
                .orElse(List.of(program));
    }

    boolean isJava() {
        return JavaLine.isJava(spec.command());
    }

    /** The line with which a script's JVM repeats the options that it has been given, and which nobody needs to see. */
    byte[] echo() {
        return echo;
    }

    ProcessBuilder builder(ProcessName name, int incarnation, Path session) {
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(spec.workingFolder().toFile());
        Map<String, String> variables = builder.environment();
        variables.putAll(environment);
        variables.put("PWD", spec.workingFolder().toString());
        variables.put(Sessions.FOLDER_VARIABLE, session.toString());
        variables.put(Sessions.NAME_VARIABLE, name.toString());
        variables.put(Sessions.INCARNATION_VARIABLE, String.valueOf(incarnation));
        for (String suffix : List.of("RANK", "LOCAL_RANK", "NODE_RANK")) {
            variables.put("OMPI_COMM_WORLD_" + suffix, String.valueOf(name.vpid()));
        }
        for (String suffix : List.of("SIZE", "LOCAL_SIZE")) {
            variables.put("OMPI_COMM_WORLD_" + suffix, String.valueOf(spec.ranks()));
        }
        return builder;
    }

    private List<String> jvmOptions() {
        String olderApi = spec.properties().get(Dialects.OLDER_JAR);

        List<String> options = new ArrayList<>(List.of(
                "-Xbootclasspath/a:" + (olderApi == null ? "" : olderApi + File.pathSeparator) + JAR,
                "-javaagent:" + JAR,
                // A killed JVM would leave its counters behind, in shared memory.
                "-XX:+PerfDisableSharedMem",
                "-Dsun.misc.unsafe.memory.access=allow"));
        spec.properties().forEach((name, value) -> options.add("-D" + name + "=" + value));
        return options;
    }

    /** As Open MPI does, this looks in the working directory after the path. */
    private String locate(String program) {
        String path = program.contains("/") ? "." : variable("PATH") + File.pathSeparator + ".";
        return search(program, path, spec.workingFolder())
                .or(() -> search(program, ".", Path.of("")))
                .or(() -> search(program, System.getProperty("java.home") + "/bin", Path.of("")))
                .orElseThrow(() -> new ConfigurationException(
                        Files.exists(spec.workingFolder().resolve(program))
                                ? "cannot run " + program + ": it is not an executable file."
                                : "cannot find the program " + program + ". A class is run as: mpirun java CLASS."))
                .toString();
    }

    private String variable(String name) {
        return environment.getOrDefault(name, System.getenv().getOrDefault(name, ""));
    }

    private static Optional<Path> search(String program, String path, Path base) {
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .map(folder -> base.resolve(folder).resolve(program).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** The JVM splits the variable at blanks outside quotes, and knows no backslash. */
    private static String quote(String option) {
        return "\"" + option.replace("\"", "\"'\"'\"") + "\"";
    }
}
