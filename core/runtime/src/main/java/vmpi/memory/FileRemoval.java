package vmpi.memory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Deletes a file, or a folder with all that is in it. A symbolic link is deleted, never followed: it may lead to the
 * user's own files. Agrona's {@code IoUtil.delete} does follow links.
 */
public final class FileRemoval {
    private FileRemoval() {}

    /** Stops at the first failure. A path that does not exist is none. */
    public static void delete(Path path) throws IOException {
        for (Path entry : entries(path)) {
            delete(entry);
        }
        Files.deleteIfExists(path);
    }

    /** Deletes as much as it can, and reports no failure. */
    public static void deleteQuietly(Path path) {
        try {
            for (Path entry : entries(path)) {
                deleteQuietly(entry);
            }
        } catch (IOException e) {
            // A folder that cannot be read may still be empty.
        }
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            // It stays.
        }
    }

    /** As {@link #deleteQuietly}, with all cores. Giving back a gigabyte of cached pages takes one of them half a second. */
    public static void deleteInParallel(Path folder) {
        try {
            entries(folder).parallelStream().forEach(FileRemoval::deleteQuietly);
        } catch (IOException e) {
            // The next step meets it too.
        }
        deleteQuietly(folder);
    }

    private static List<Path> entries(Path path) throws IOException {
        List<Path> entries = new ArrayList<>();
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> listing = Files.newDirectoryStream(path)) {
                for (Path entry : listing) {
                    entries.add(entry);
                }
            } catch (NoSuchFileException e) {
                // Another process has deleted it meanwhile.
            } catch (DirectoryIteratorException e) {
                throw e.getCause();
            }
        }
        return entries;
    }
}
