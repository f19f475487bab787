package vmpi.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import vmpi.mca.ConfigurationException;

/** Open MPI 5 joins several options in one list: {@code --output tag,dir=logs:nocopy}. This gives their usual spelling. */
final class Directives {
    private Directives() {}

    static List<String> translate(String option, String list) {
        List<String> words = new ArrayList<>();
        for (String directive : list.split("[,:]", -1)) {
            String[] parts = directive.strip().split("=", 2);
            String name = parts[0].toLowerCase(Locale.ROOT);
            String value = parts.length == 2 ? parts[1] : "";
            List<String> meaning = switch (option) {
                case "--output" -> output(name, value);
                case "--display" -> display(name);
                default -> runtime(name, value);
            };
            if (meaning.isEmpty()) {
                throw new ConfigurationException(option + " " + directive + " is not supported. See mpirun --help.");
            }
            words.addAll(meaning);
        }
        return words;
    }

    private static List<String> output(String name, String value) {
        return switch (name) {
            case "tag", "tag-detailed", "tag-fullname" -> List.of("--tag-output");
            case "timestamp", "time" -> List.of("--timestamp-output");
            case "merge", "merge-stderr-to-stdout" -> List.of("--merge-stderr-to-stdout");
            case "dir", "directory" -> value.isEmpty() ? List.of() : List.of("--output-filename", value);
            case "file", "filename" -> value.isEmpty() ? List.of() : List.of("--mca", "output_file", value);
            case "copy", "nocopy" -> List.of("--mca", "output_copy", String.valueOf(name.equals("copy")));
            case "raw" -> List.of("--stream-buffering", "0");
            default -> List.of();
        };
    }

    private static List<String> display(String name) {
        return switch (name) {
            case "map", "map-devel", "topo", "cpus", "parseable", "parsable" -> List.of("--display-map");
            case "alloc", "allocation" -> List.of("--display-allocation");
            case "bind", "binding", "bindings" -> List.of("--report-bindings");
            default -> List.of();
        };
    }

    private static List<String> runtime(String name, String value) {
        return switch (name) {
            case "timeout", "max-restarts" -> List.of("--" + name, value);
            case "donotlaunch", "do-not-launch" -> List.of("--do-not-launch");
            case "get-stack-traces", "report-state-on-timeout", "show-progress", "output-proctable" ->
                List.of("--" + name);
            default -> List.of();
        };
    }
}
