package vmpi.node;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a command that starts with {@code java}. */
public final class JavaLine {
    public static final String CLASSPATH = "CLASSPATH";
    public static final String TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";

    /** Sends thread dumps and the like to standard error. */
    public static final String VM_OUTPUT_TO_ERROR = "-XX:+DisplayVMOutputToStderr";

    public static final Set<String> TAKE_A_VALUE = Set.of(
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

    /** Options that change neither the module graph nor the layout of objects; a heap past 31 GiB would. */
    private static final Pattern PLAIN_OPTION = Pattern.compile(
            "-D.*|-cp|-classpath|--class-path|-jar|-ea.*|-Xss.*|-Xm[snx](\\d{1,4}[mM]|[12]?\\d[gG])|-XX:\\+Use(Serial|Parallel|G1)GC"
                    + "|-server|-verbose.*|-Xlog:.*|-XX:(TieredStopAtLevel|MaxDirectMemorySize|ActiveProcessorCount|\\w+GCThreads)=.*"
                    + "|-XX:[+-](UnlockDiagnosticVMOptions|\\w+OnOutOfMemoryError|AlwaysPreTouch|UseNUMA|UseTransparentHugePages)");

    private JavaLine() {}

    public static boolean isJava(List<String> command) {
        return command.get(0).equals("java") || command.get(0).endsWith("/java");
    }

    /** The system properties that the command gives its JVM; none if it is a script. */
    public static Map<String, String> settings(List<String> command) {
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

    /**
     * The command's arguments. If it runs a source file, {@code jar} is put on its class path, since the compiler does not
     * look where the JVM does.
     */
    static List<String> arguments(List<String> command, String jar, String defaultClassPath) {
        int main = mainIndex(command);
        List<String> arguments = new ArrayList<>(command.subList(1, command.size()));
        if (isJava(command) && main < command.size() && command.get(main).endsWith(".java")) {
            arguments.addAll(main - 1, List.of("-cp", jar + File.pathSeparator + classPath(command, defaultClassPath)));
        }
        return arguments;
    }

    /** The class path that the command gives its JVM, or else the default. */
    public static String classPath(List<String> command, String defaultClassPath) {
        String classPath = defaultClassPath;
        for (int i = 1, main = mainIndex(command); isJava(command) && i < Math.min(main, command.size() - 1); i++) {
            if (command.get(i).equals("-jar")) {
                return command.get(i + 1);
            }
            if (Set.of("-cp", "-classpath", "--class-path").contains(command.get(i))) {
                classPath = command.get(i + 1);
            }
        }
        return classPath;
    }

    /** The class, jar or source file that it runs. */
    static String main(List<String> command) {
        int main = mainIndex(command);
        int jar = command.subList(0, Math.min(main, command.size() - 1)).indexOf("-jar");
        return jar > 0 ? command.get(jar + 1) : main < command.size() ? command.get(main) : "";
    }

    /** Whether it starts a JVM that can use class data which was archived with no options. */
    static boolean isPlain(List<String> command) {
        return isJava(command)
                && command.subList(1, mainIndex(command)).stream()
                        .allMatch(word -> !word.startsWith("-")
                                || PLAIN_OPTION.matcher(word).matches());
    }

    /** Whether it runs a module, for which the JVM loads only the modules that this one requires. */
    static boolean runsModule(List<String> command) {
        return isJava(command)
                && options(command).stream()
                        .anyMatch(word -> word.equals("-m") || word.equals("--module") || word.startsWith("--module="));
    }

    /** The JVM's options, and the word after them, which may be a file of further ones. */
    static List<String> options(List<String> command) {
        return command.subList(1, Math.min(command.size(), mainIndex(command) + 1));
    }

    /** The command with one more option for its JVM, which wins over the others. */
    static List<String> withLastOption(List<String> command, String option) {
        int at = 1;
        while (at < Math.min(command.size(), mainIndex(command))
                && !command.get(at).matches("-jar|-m|--module(=.*)?")) {
            at++;
        }
        List<String> longer = new ArrayList<>(command);
        longer.add(at, option);
        return longer;
    }

    /** The index of the first word after the JVM's options. */
    private static int mainIndex(List<String> command) {
        int main = 1;
        while (main < command.size() - 1 && command.get(main).startsWith("-")) {
            main += TAKE_A_VALUE.contains(command.get(main)) ? 2 : 1;
        }
        return main;
    }
}
