package vmpi.control;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/** Finds out which {@link Dialect} a program is written for, from the methods that it calls on communicators. */
public final class DialectSearch {
    private static final int MOST_CLASSES = 2000;
    private static final Set<String> COMMUNICATORS = Set.of(
            "mpi/Comm",
            "mpi/Intracomm",
            "mpi/Intercomm",
            "mpi/CartComm",
            "mpi/Cartcomm",
            "mpi/GraphComm",
            "mpi/Graphcomm");
    private static final Set<String> IN_BOTH = Set.of("<init>", "clone", "equals", "getClass", "hashCode", "toString");

    private DialectSearch() {}

    /** Whether these classes, and those that they lead to, speak {@code dialect} and never the other. */
    public static boolean speaksOnly(Dialect dialect, List<String> classes, ClassLoader program) {
        Queue<String> waiting = new ArrayDeque<>();
        classes.forEach(name -> waiting.add(name.replace('.', '/')));
        Set<String> seen = new HashSet<>();
        boolean speaks = false;
        for (String name; seen.size() < MOST_CLASSES && (name = waiting.poll()) != null; ) {
            if (!isForeign(name) && seen.add(name)) {
                ConstantPool pool = ConstantPool.read(program, name);
                for (String method : pool.methodsOf(COMMUNICATORS)) {
                    if (!IN_BOTH.contains(method)) {
                        if (Character.isUpperCase(method.charAt(0)) != (dialect == Dialect.MPJ)) {
                            return false;
                        }
                        speaks = true;
                    }
                }
                waiting.addAll(pool.classes());
            }
        }
        return speaks;
    }

    /** A remark that names the right launcher and jar, if the program whose stack this is has the wrong ones. */
    static Optional<String> advice(StackTraceElement[] stack) {
        Dialect other = Dialect.own().other();
        List<String> classes =
                Arrays.stream(stack).map(StackTraceElement::getClassName).toList();
        ClassLoader program = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ClassLoader.getSystemClassLoader());
        return speaksOnly(other, classes, program) ? Optional.of(other.advice()) : Optional.empty();
    }

    /** The API's own classes have no package below {@code mpi}. */
    private static boolean isForeign(String name) {
        return name.startsWith("[")
                || name.startsWith("java/")
                || name.startsWith("jdk/")
                || name.startsWith("vmpi/")
                || name.startsWith("mpjbuf/")
                || (name.startsWith("mpi/") && name.lastIndexOf('/') == "mpi".length());
    }
}
