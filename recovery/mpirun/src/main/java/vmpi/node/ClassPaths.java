package vmpi.node;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program's class path, as {@code mpirun} looks into it. */
public final class ClassPaths {
    private ClassPaths() {}

    public static URLClassLoader loader(String classPath, Path workingFolder, @Nullable ClassLoader parent)
            throws MalformedURLException {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            for (File file : expand(
                    entry.startsWith(File.separator)
                            ? new File(entry)
                            : new File(workingFolder.toAbsolutePath().toFile(), entry))) {
                urls.add(file.toURI().toURL());
            }
        }
        return new URLClassLoader(urls.toArray(URL[]::new), parent);
    }

    private static List<File> expand(File entry) {
        File[] jars = entry.getName().equals("*")
                ? entry.getAbsoluteFile().getParentFile().listFiles((folder, name) -> name.endsWith(".jar"))
                : null;
        return jars == null ? List.of(entry) : List.of(jars);
    }
}
