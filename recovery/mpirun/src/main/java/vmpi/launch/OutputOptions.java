package vmpi.launch;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vmpi.job.JobSpec;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.output.OutputSettings;

/** The options for the ranks' input and output. */
final class OutputOptions {
    static final Setting<Boolean> TAG =
            Setting.flag("mpi.output.tag", false, "Begin each line with its rank. Also --tag-output.");

    @Option(
            names = "--tag-output",
            description =
                    "Begin each line of output with its rank. Also: --timestamp-output, --merge-stderr-to-stdout.")
    private boolean tag;

    @Option(
            names = "--output-filename",
            paramLabel = "DIR[:nocopy]",
            description = "Write each rank's output to DIR/1/rank.N/stdout and stderr too.")
    private @Nullable String folder;

    @Option(
            names = "--stdin",
            paramLabel = "RANK",
            description = "Who gets standard input: a rank, all or none. Default: 0.")
    private @Nullable String input;

    @Option(
            names = {"-q", "--quiet"},
            description = "Leave out notes on options, and the line that announces protection.")
    private boolean quiet;

    Settings settings() {
        Map<String, String> values = new HashMap<>(folder == null ? Map.of() : ofFilename(folder));
        values.put(TAG.name(), tag ? "true" : null);
        values.put(JobSpec.QUIET.name(), quiet ? "true" : null);
        values.put(StandardInput.READER.name(), input);
        values.values().removeIf(Objects::isNull);
        return new Settings(values);
    }

    /** The settings for the value of {@code --output-filename}, which may end in {@code :nocopy,nojobid}. */
    static Map<String, String> ofFilename(String value) {
        String folder = value.replaceFirst("(?i):(nocopy|nojobid)([:,](nocopy|nojobid))?$", "");
        String modifiers = value.substring(folder.length()).toLowerCase(Locale.ROOT);
        Map<String, String> values = new HashMap<>();
        values.put(
                OutputSettings.DIR.name(),
                Path.of(folder, modifiers.contains("nojobid") ? "" : "1").toString());
        if (modifiers.contains("nocopy")) {
            values.put(OutputSettings.COPY.name(), "false");
        }
        return values;
    }

    /** A job may be resumed from another folder. */
    static Settings withAbsolutePaths(Settings settings) {
        Settings absolute = settings;
        for (Setting<String> path : List.of(OutputSettings.DIR, OutputSettings.FILE)) {
            if (!settings.get(path).isEmpty()) {
                absolute = absolute.with(path, Path.of(settings.get(path)).toAbsolutePath());
            }
        }
        return absolute;
    }
}
