package vmpi.error;

import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Tells vmpi's classes, and the JDK's, from the program's. A prefix alone does not: a program may live in {@code
 * mpi.examples}, or in {@code mpi} itself. Under {@code mpirun} its class loader differs from vmpi's.
 */
public final class OwnCode {
    private static final Set<String> API_PACKAGES = Set.of("mpi", "mpjbuf");
    private static final List<String> JDK_PREFIXES = List.of("java.", "jdk.", "sun.");

    /** The name of the loader of the class path. */
    private static final String APPLICATION = "app";

    private OwnCode() {}

    /** Whether the frame is of a class that programs call. */
    public static boolean isApi(StackTraceElement frame) {
        String name = frame.getClassName();
        return isVmpi(frame) && (isInApiPackage(name) || name.equals("vmpi.Checkpoint"));
    }

    public static boolean isVmpi(StackTraceElement frame) {
        ClassLoader own = OwnCode.class.getClassLoader();
        return hasOwnName(frame.getClassName())
                && Objects.equals(frame.getClassLoaderName(), own == null ? null : own.getName());
    }

    public static boolean isVmpi(Class<?> type) {
        return hasOwnName(type.getName()) && type.getClassLoader() == OwnCode.class.getClassLoader();
    }

    public static boolean isProgram(StackTraceElement frame) {
        boolean ofTheJdk = JDK_PREFIXES.stream().anyMatch(frame.getClassName()::startsWith)
                && !APPLICATION.equals(frame.getClassLoaderName());
        return !ofTheJdk && !isVmpi(frame);
    }

    private static boolean hasOwnName(String className) {
        return className.startsWith("vmpi.") || isInApiPackage(className);
    }

    private static boolean isInApiPackage(String className) {
        return API_PACKAGES.contains(className.substring(0, Math.max(0, className.lastIndexOf('.'))));
    }
}
