package vmpi.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Linux tells about another process. */
public final class ProcessInspector {
    private ProcessInspector() {}

    public static boolean isJava(ProcessHandle process) {
        return process.info().command().orElse("").endsWith("/java");
    }

    /** A zombie has ended, though nobody may be there to reap it. */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && !procFile(process, "cmdline").isEmpty();
    }

    /** The value of a variable in a process's environment; empty if it has none. */
    public static String variable(ProcessHandle process, String name) {
        return procFile(process, "environ")
                .replace('\0', '\n')
                .lines()
                .filter(entry -> entry.startsWith(name + "="))
                .map(entry -> entry.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    private static String procFile(ProcessHandle process, String name) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + process.pid(), name)), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
