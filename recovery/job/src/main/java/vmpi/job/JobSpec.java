package vmpi.job;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import vmpi.control.Dialect;
import vmpi.error.Shell;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.name.Directory;

/**
 * All that is needed to start a job, or to start it again.
 *
 * @param properties system properties for the ranks' JVMs
 */
public record JobSpec(List<Program> programs, Map<String, String> properties, Settings settings, boolean tagOutput) {
    public static final Setting<Boolean> QUIET = Setting.flag(
            "mpi.quiet", false, "Leave out notes on options, and the line that announces protection. Also -q.");

    /** How format 1 marks a job of {@code mpjrun}. */
    private static final String FORMAT_ONE_MPJ = "property.vmpi.mpj.jar";

    /**
     * One of the programs that {@code :} joins.
     *
     * @param ranks 0 until the slots have been counted
     * @param exports variables for its ranks, on top of their host's environment
     * @param hosts as the lines of a hostfile; empty for the scheduler's allocation, or else this host
     */
    public record Program(
            List<String> command, int ranks, Path workingFolder, Map<String, String> exports, String hosts) {
        public Program withRanks(int count) {
            return new Program(command, count, workingFolder, exports, hosts);
        }

        public Program withHosts(String lines) {
            return new Program(command, ranks, workingFolder, exports, lines);
        }

        private void store(Properties into, String prefix) {
            for (int i = 0; i < command.size(); i++) {
                into.setProperty(prefix + "command." + i, command.get(i));
            }
            into.setProperty(prefix + "ranks", String.valueOf(ranks));
            into.setProperty(prefix + "directory", workingFolder.toString());
            into.setProperty(prefix + "hosts", hosts);
            exports.forEach((name, value) -> into.setProperty(prefix + "export." + name, value));
        }

        private static Program load(Properties from, String prefix) {
            List<String> command = new ArrayList<>();
            for (String word; (word = from.getProperty(prefix + "command." + command.size())) != null; ) {
                command.add(word);
            }
            int ranks = Integer.parseInt(from.getProperty(prefix + "ranks"));
            String folder = from.getProperty(prefix + "directory");
            if (command.isEmpty() || ranks < 1 || ranks > Directory.MAX_PEERS || folder == null) {
                throw new IllegalArgumentException("it lacks a command, a directory or a number of ranks");
            }
            return new Program(
                    command,
                    ranks,
                    Path.of(folder),
                    section(from, prefix + "export."),
                    from.getProperty(prefix + "hosts", ""));
        }
    }

    public int ranks() {
        return programs.stream().mapToInt(Program::ranks).sum();
    }

    /** The programs as {@code mpirun} takes them. */
    public String commandLine() {
        return programs.stream()
                .map(program -> "-np " + program.ranks() + " " + Shell.quote(program.command()))
                .collect(Collectors.joining(" : "));
    }

    public JobSpec with(Settings newSettings) {
        return new JobSpec(programs, properties, newSettings, tagOutput);
    }

    public JobSpec with(List<Program> newPrograms) {
        return new JobSpec(newPrograms, properties, settings, tagOutput);
    }

    public JobSpec withProperty(String name, String value) {
        Map<String, String> all = new HashMap<>(properties);
        all.put(name, value);
        return new JobSpec(programs, all, settings, tagOutput);
    }

    void store(Properties into) {
        for (int i = 0; i < programs.size(); i++) {
            programs.get(i).store(into, "program." + i + ".");
        }
        into.setProperty("tag-output", String.valueOf(tagOutput));
        properties.forEach((name, value) -> into.setProperty("property." + name, value));
        into.putAll(settings.asMap());
    }

    /** Throws {@link IllegalArgumentException} if something is missing. */
    static JobSpec load(Properties from) {
        List<Program> programs = new ArrayList<>();
        for (String prefix; from.containsKey((prefix = "program." + programs.size() + ".") + "ranks"); ) {
            programs.add(Program.load(from, prefix));
        }
        if (programs.isEmpty()) {
            throw new IllegalArgumentException("it names no program");
        }
        return new JobSpec(
                programs,
                section(from, "property."),
                from.containsKey(FORMAT_ONE_MPJ) ? Settings.of(from).with(Dialect.SETTING, "mpj") : Settings.of(from),
                Boolean.parseBoolean(from.getProperty("tag-output")));
    }

    static Map<String, String> section(Properties all, String prefix) {
        return all.stringPropertyNames().stream()
                .filter(name -> name.startsWith(prefix))
                .collect(Collectors.toMap(name -> name.substring(prefix.length()), all::getProperty));
    }
}
