package vmpi.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import programs.files.Diarist;

/** Runs the programs that use files, each time in a working directory of its own, and reads what they leave. */
final class FileTrees {
    static final String CLASS_PATH = Stream.concat(
                    Diarist.LIBRARIES.stream(),
                    Stream.of(
                            "org.apache.commons.math3.util.FastMath",
                            "com.google.common.base.Joiner",
                            "com.google.common.util.concurrent.internal.InternalFutureFailureAccess"))
            .map(FileTrees::jarOf)
            .collect(Collectors.joining(":", Jobs.PROGRAMS + ":", ""));

    private final Jobs jobs;

    FileTrees(Jobs jobs) {
        this.jobs = jobs;
    }

    Job run(String folder, int ranks, String options, Class<?> program, Object... arguments) throws IOException {
        Path working = Files.createDirectories(jobs.folder().resolve(folder));
        List<String> words = new ArrayList<>(List.of("-np", String.valueOf(ranks), "-wdir", working.toString()));
        Arrays.stream(options.split(" ")).filter(word -> !word.isEmpty()).forEach(words::add);
        words.addAll(List.of("java", "-XX:TieredStopAtLevel=1", "-cp", CLASS_PATH, program.getName()));
        Arrays.stream(arguments).map(String::valueOf).forEach(words::add);
        return jobs.bin("mpirun", words.toArray(String[]::new));
    }

    /** Random bytes that are too many to log, and older than any job. */
    Path bigInput(String name) throws IOException {
        byte[] bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        Path file = jobs.folder().resolve(name);
        Files.createDirectories(file.getParent());
        return Files.setLastModifiedTime(Files.write(file, bytes), FileTime.fromMillis(0));
    }

    /** Each path's permissions and bytes. */
    Map<String, String> read(String folder) throws IOException {
        Path root = jobs.folder().resolve(folder);
        Map<String, String> tree = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                tree.put(root.relativize(path).toString(), describe(path));
            }
        }
        return tree;
    }

    private static String describe(Path path) throws IOException {
        if (Files.isSymbolicLink(path)) {
            return "-> " + Files.readSymbolicLink(path);
        }
        String permissions = PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
        return Files.isDirectory(path)
                ? permissions
                : permissions + "\n" + Files.readString(path, java.nio.charset.StandardCharsets.ISO_8859_1);
    }

    private static String jarOf(String className) {
        try {
            return Class.forName(className, false, FileTrees.class.getClassLoader())
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .getPath();
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
