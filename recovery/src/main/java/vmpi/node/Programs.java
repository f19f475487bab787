package vmpi.node;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds executable files. */
public final class Programs {
    private Programs() {}

    /** The start of a command whose process leads a new group, out of the terminal's reach, if the system allows. */
    public static List<String> inOwnSession(String program) {
        return onPath("setsid")
                .map(setsid -> List.of(setsid.toString(), program))
                .orElse(List.of(program));
    }

    static Optional<Path> onPath(String program) {
        return search(program, Objects.requireNonNullElse(System.getenv("PATH"), ""), Path.of(""));
    }

    static Optional<Path> search(String program, String path, Path base) {
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .map(folder -> base.resolve(folder).resolve(program).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
