package vmpi.it;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Harms a file as a bad disk or a careless person might. */
final class Damage {
    private Damage() {}

    /** Whether running ranks have moved all that they have archived into Chronicle's files, where it is then read. */
    static boolean isInQueues(Path folder) {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.noneMatch(path -> path.endsWith("staged"));
        } catch (IOException | UncheckedIOException deletedMeanwhile) {
            return false;
        }
    }

    /** Flips a bit in the middle of the contents of the first file that matches, cuts it there, or deletes it. */
    static void apply(String damage, Path folder, String glob) throws IOException {
        PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + glob);
        Path file;
        try (Stream<Path> all = Files.walk(folder)) {
            file = all.filter(path -> matcher.matches(folder.relativize(path)))
                    .sorted()
                    .findFirst()
                    .orElseThrow();
        }
        byte[] bytes = Files.readAllBytes(file);
        int[] used =
                IntStream.range(0, bytes.length).filter(at -> bytes[at] != 0).toArray();
        int middle = used[used.length / 2];
        try (RandomAccessFile contents = new RandomAccessFile(file.toFile(), "rw")) {
            switch (damage) {
                case "flip" -> {
                    contents.seek(middle);
                    contents.write(bytes[middle] ^ 4);
                }
                case "truncate" -> contents.setLength(middle);
                default -> Files.delete(file);
            }
        }
    }
}
