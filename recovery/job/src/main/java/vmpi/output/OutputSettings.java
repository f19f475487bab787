package vmpi.output;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/** Where the ranks' lines go, and how they look. A job keeps these when it is resumed. */
public final class OutputSettings {
    public static final Setting<Boolean> TIMESTAMP =
            Setting.flag("mpi.output.timestamp", false, "Begin each line with the time. Also --timestamp-output.");
    public static final Setting<Boolean> MERGE = Setting.flag(
            "mpi.output.merge",
            false,
            "Send the ranks' standard error to standard output. Also --merge-stderr-to-stdout.");
    public static final Setting<String> DIR = Setting.text(
            "mpi.output.dir",
            "",
            "Write each rank's output to rank.N/stdout and stderr in this folder. Also --output-filename.");
    public static final Setting<String> FILE = Setting.text(
            "mpi.output.file",
            "",
            "Write each rank's output to this name with .N.out and .N.err added. Also --output file=NAME.");
    public static final Setting<Boolean> COPY =
            Setting.flag("mpi.output.copy", true, "Show the output too, when it is written to the ranks' files.");
    public static final List<Setting<?>> ALL = List.of(TIMESTAMP, MERGE, DIR, FILE, COPY);

    private OutputSettings() {}

    static boolean hasFiles(Settings settings) {
        return !settings.get(DIR).isEmpty() || !settings.get(FILE).isEmpty();
    }

    /** The file of one stream, if {@link #hasFiles}. Numbers are as wide as Open MPI makes them. */
    static Path fileOf(Settings settings, int rank, int ranks, Console.Channel channel) {
        String number = "0"
                        .repeat(Math.max(
                                0,
                                String.valueOf(ranks).length()
                                        - String.valueOf(rank).length()))
                + rank;
        return settings.get(DIR).isEmpty()
                ? Path.of(settings.get(FILE) + "." + number + (channel == Console.Channel.STDOUT ? ".out" : ".err"))
                : Path.of(settings.get(DIR), "rank." + number, channel.name().toLowerCase(Locale.ROOT));
    }
}
