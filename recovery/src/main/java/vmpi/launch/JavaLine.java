package vmpi.launch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a command that starts with {@code java}. */
final class JavaLine {
    static final String CLASSPATH = "CLASSPATH";

    private static final Set<String> TAKE_A_VALUE = Set.of(
            "-cp",
            "-classpath",
            "--class-path",
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--patch-module",
            "--source",
            "--enable-native-access",
            "-jar",
            "-m",
            "--module");

    private JavaLine() {}

    static boolean isJava(List<String> command) {
        return command.get(0).equals("java") || command.get(0).endsWith("/java");
    }

    /** The system properties that the command gives its JVM; none if it is a script. */
    static Map<String, String> settings(List<String> command) {
        Map<String, String> properties = new HashMap<>();
        for (int i = 1; isJava(command) && i < command.size() && command.get(i).startsWith("-"); i++) {
            String option = command.get(i);
            if (option.startsWith("-D")) {
                String[] parts = option.substring(2).split("=", 2);
                properties.put(parts[0], parts.length == 2 ? parts[1] : "");
            } else if (Set.of("-jar", "-m", "--module").contains(option)) {
                break;
            } else if (TAKE_A_VALUE.contains(option)) {
                i++;
            }
        }
        return properties;
    }
}
