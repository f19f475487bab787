package vmpi.mpj;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.name.Directory;
import vmpi.process.ProcessRuntime;

/**
 * The main class of a rank that {@code mpjrun} has started: {@code Starter DEVICE CLASS-OR-JAR [ARGUMENT]...}. It puts
 * the rank, the number of ranks and the device before the program's arguments, as MPJ Express does.
 */
public final class Starter {
    private static final int RUNTIME_ARGUMENTS = 3;

    private static volatile boolean used;

    private Starter() {}

    public static void main(String[] args) throws Throwable {
        used = true;
        Directory directory = ProcessRuntime.current().session().directory();
        String[] all = Stream.concat(
                        Stream.of(String.valueOf(directory.self()), String.valueOf(directory.size()), args[0]),
                        Stream.of(args).skip(2))
                .toArray(String[]::new);
        mainOf(args[1]).invokeExact(all);
    }

    /** Those of {@code main}'s arguments that the user gave. MPJ's guide has people type {@code 0 0 native} after {@code mpirun}. */
    public static String[] usersArguments(String @Nullable [] args) {
        if (args == null) {
            return new String[0];
        }
        return args.length >= RUNTIME_ARGUMENTS && (used || (args[2].equals("native") && args[0].equals("0")))
                ? Arrays.copyOfRange(args, RUNTIME_ARGUMENTS, args.length)
                : args;
    }

    private static MethodHandle mainOf(String program) {
        try {
            String name = program.endsWith(".jar") ? mainClassOf(program) : program.replace('/', '.');
            Method main = Class.forName(name, false, ClassLoader.getSystemClassLoader())
                    .getMethod("main", String[].class);
            if (!Modifier.isStatic(main.getModifiers())) {
                throw new NoSuchMethodException(main + " is not static");
            }
            main.setAccessible(true);
            return MethodHandles.lookup().unreflect(main);
        } catch (ReflectiveOperationException | IOException e) {
            throw ProcessRuntime.current()
                    .session()
                    .supervisor()
                    .abort(1, "cannot run " + program + " (" + e + "). Check its name, and the class path in -cp.");
        }
    }

    private static String mainClassOf(String path) throws IOException {
        try (JarFile jar = new JarFile(path)) {
            Manifest manifest = jar.getManifest();
            String name = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
            if (name == null) {
                throw new IOException("its manifest names no Main-Class");
            }
            return name;
        }
    }
}
