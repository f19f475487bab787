package vmpi.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import vmpi.control.Dialect;
import vmpi.control.DialectSearch;
import vmpi.coordinator.Order;

/** Chooses the {@link Dialect} of a rank that is about to start. */
final class ProgramDialect {
    /** It is asked on the rank's host, once for each program. A running job's classes must not change. */
    private final Map<List<String>, Dialect> known = new HashMap<>();

    Dialect of(Order.Launch launch) {
        if (!launch.dialect().equals("auto")) {
            return launch.dialect().equals("mpj") ? Dialect.MPJ : Dialect.OPEN_MPI;
        }
        List<String> command = List.of(launch.command());
        List<String> key = new ArrayList<>(command);
        key.add(launch.workingFolder());
        String inherited = launch.variables().getOrDefault(JavaLine.CLASSPATH, ".") + File.pathSeparator + ".";
        return known.computeIfAbsent(key, same -> {
            Dialect other = Dialect.own().other();
            return speaksOnly(other, command, inherited, Path.of(launch.workingFolder())) ? other : Dialect.own();
        });
    }

    private static boolean speaksOnly(Dialect dialect, List<String> command, String inherited, Path folder) {
        if (!JavaLine.isJava(command)) {
            return false;
        }
        try (URLClassLoader classes = ClassPaths.loader(JavaLine.classPath(command, inherited), folder, null)) {
            String main = JavaLine.main(command);
            if (main.endsWith(".java")) {
                String source = Files.readString(folder.resolve(main), ISO_8859_1);
                return source.contains(".Rank()") == (dialect == Dialect.MPJ)
                        && source.contains(".getRank()") != (dialect == Dialect.MPJ);
            }
            return DialectSearch.speaksOnly(
                    dialect, List.of(main.endsWith(".jar") ? mainClassOf(folder.resolve(main)) : main), classes);
        } catch (IOException | IllegalArgumentException e) {
            // Java will say what is wrong.
            return false;
        }
    }

    private static String mainClassOf(Path path) throws IOException {
        try (JarFile jar = new JarFile(path.toFile())) {
            Manifest manifest = jar.getManifest();
            return manifest == null
                    ? ""
                    : Objects.requireNonNullElse(manifest.getMainAttributes().getValue("Main-Class"), "");
        }
    }
}
