package vmpi.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import vmpi.memory.JdkAccess;
import vmpi.node.JavaLine;

/**
 * Moves what {@code -Xlog} and {@code -verbose} ask for from standard output to standard error, where it is not taken for
 * the program's. The JVM is asked, as {@code jcmd VM.log} would, since the options may come from anywhere.
 */
final class JvmLog {
    private static final String COMMANDS = "com.sun.management.internal";
    private static final List<String> OPTIONS = List.of("-Xlog", "-verbose", "-XX:+PrintGC");

    private JvmLog() {}

    static void leaveStandardOutput(Instrumentation instrumentation) {
        try {
            if (isAskedFor()) {
                move(instrumentation);
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            System.err.println("vmpi: this JVM's log stays on standard output, where a replay will differ (" + e
                    + "). Send it elsewhere, as with -Xlog:gc:stderr.");
        }
    }

    /** It runs in every protected rank before {@code main}, so it loads next to nothing. */
    private static boolean isAskedFor() throws ReflectiveOperationException {
        JdkAccess.open();
        String[] arguments = (String[]) Class.forName("jdk.internal.misc.VM")
                .getMethod("getRuntimeArguments")
                .invoke(null);
        boolean logs = false;
        for (String argument : arguments) {
            for (String option : OPTIONS) {
                logs |= argument.startsWith(option)
                        && !argument.contains("=off")
                        && !argument.endsWith(":stderr")
                        && !argument.contains(":file=");
            }
        }
        return logs
                && (Arrays.asList(arguments).contains(JavaLine.VM_OUTPUT_TO_ERROR)
                        || !System.getProperty("mpi.vprotocol", "").isEmpty());
    }

    private static void move(Instrumentation instrumentation) throws ReflectiveOperationException {
        Module management = ModuleLayer.boot().findModule("jdk.management").orElseThrow();
        Map<String, Set<Module>> opened = Map.of(COMMANDS, Set.of(JvmLog.class.getModule()));
        instrumentation.redefineModule(management, Set.of(), Map.of(), opened, Set.of(), Map.of());
        // This class loads the native library.
        Class.forName(COMMANDS + ".PlatformMBeanProviderImpl");
        Class<?> type = Class.forName(COMMANDS + ".DiagnosticCommandImpl");
        Method find = type.getDeclaredMethod("getDiagnosticCommandMBean");
        Method execute = type.getDeclaredMethod("executeDiagnosticCommand", String.class);
        find.setAccessible(true);
        execute.setAccessible(true);
        Object commands = find.invoke(null);
        Matcher output = Pattern.compile("#0: stdout (?:all=off,?)?(\\S*) (\\S+)")
                .matcher((String) execute.invoke(commands, "VM.log list"));
        if (output.find() && !output.group(1).isEmpty()) {
            execute.invoke(commands, "VM.log output=#0 what=all=off");
            execute.invoke(commands, "VM.log output=#1 what=\"" + output.group(1) + "\" decorators=" + output.group(2));
        }
    }
}
