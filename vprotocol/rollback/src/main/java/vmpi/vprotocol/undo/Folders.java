package vmpi.vprotocol.undo;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import vmpi.memory.UninterruptibleFiles;

/** Lists, links and forces files and folders on any file system. */
public final class Folders {
    private Folders() {}

    /** What is in a folder; nothing if it does not exist. */
    public static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Returns once a file's contents, or a folder's entries, would survive a power cut. */
    public static void force(Path path) throws IOException {
        if (isOnDisk(path) || Files.isRegularFile(path)) {
            UninterruptibleFiles.force(path);
        }
    }

    /** Gives a file its final name, in one step that a power cut cannot tear. */
    public static void commit(Path unfinished, Path file) throws IOException {
        force(unfinished);
        Files.move(unfinished, file, ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
        force(file.resolveSibling("."));
    }

    /** Makes a twin of a file or folder from hard links, or from copies where there can be none. */
    public static void link(Path original, Path twin) throws IOException {
        if (Files.isDirectory(original)) {
            Files.createDirectories(twin);
            for (Path entry : list(original)) {
                link(entry, twin.resolve(entry.getFileName().toString()));
            }
            force(twin);
        } else if (!tryToLink(original, twin)) {
            force(Files.copy(original, twin, StandardCopyOption.COPY_ATTRIBUTES));
        }
    }

    /** Opens a file for use on the program's threads, which may be interrupted. */
    static FileChannel open(Path path, OpenOption... options) throws IOException {
        return UninterruptibleFiles.open(path, options);
    }

    static boolean tryToLink(Path file, Path link) {
        try {
            Files.createLink(link, file);
            return true;
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }

    /** Tests and the simulator have their files in memory, where a folder cannot be opened. */
    private static boolean isOnDisk(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }
}
