package vmpi.job;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import vmpi.mca.Settings;
import vmpi.name.Directory;

/**
 * All that is needed to start a job, or to start it again.
 *
 * @param exports variables for the ranks, on top of {@code mpirun}'s own environment
 * @param properties system properties for the ranks' JVMs
 */
public record JobSpec(
        List<String> command,
        int ranks,
        Path workingFolder,
        Map<String, String> exports,
        Map<String, String> properties,
        Settings settings,
        boolean tagOutput) {

    public JobSpec with(Settings newSettings) {
        return new JobSpec(command, ranks, workingFolder, exports, properties, newSettings, tagOutput);
    }

    void store(Properties into) {
        for (int i = 0; i < command.size(); i++) {
            into.setProperty("command." + i, command.get(i));
        }
        into.setProperty("ranks", String.valueOf(ranks));
        into.setProperty("directory", workingFolder.toString());
        into.setProperty("tag-output", String.valueOf(tagOutput));
        exports.forEach((name, value) -> into.setProperty("export." + name, value));
        properties.forEach((name, value) -> into.setProperty("property." + name, value));
        into.putAll(settings.asMap());
    }

    /** Throws {@link IllegalArgumentException} if something is missing. */
    static JobSpec load(Properties from) {
        List<String> command = new ArrayList<>();
        for (String word; (word = from.getProperty("command." + command.size())) != null; ) {
            command.add(word);
        }
        int ranks = Integer.parseInt(from.getProperty("ranks", "0"));
        if (command.isEmpty() || ranks < 1 || ranks > Directory.MAX_PEERS || !from.containsKey("directory")) {
            throw new IllegalArgumentException("it lacks the command, the directory or the number of ranks");
        }
        return new JobSpec(
                command,
                ranks,
                Path.of(from.getProperty("directory")),
                section(from, "export."),
                section(from, "property."),
                Settings.of(from),
                Boolean.parseBoolean(from.getProperty("tag-output")));
    }

    private static Map<String, String> section(Properties all, String prefix) {
        return all.stringPropertyNames().stream()
                .filter(name -> name.startsWith(prefix))
                .collect(Collectors.toMap(name -> name.substring(prefix.length()), all::getProperty));
    }
}
