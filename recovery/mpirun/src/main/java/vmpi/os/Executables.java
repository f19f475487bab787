package vmpi.os;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;

/** Finds executable files. */
public final class Executables {
    private Executables() {}

    public static Optional<Path> onPath(String program) {
        return search(program, Objects.requireNonNullElse(System.getenv("PATH"), ""), Path.of(""));
    }

    public static Optional<Path> search(String program, String path, Path base) {
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .map(folder -> base.resolve(folder).resolve(program).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
