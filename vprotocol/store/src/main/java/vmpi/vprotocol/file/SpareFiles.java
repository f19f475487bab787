package vmpi.vprotocol.file;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import vmpi.memory.FileRemoval;

/**
 * The {@link StagedFile}s of discarded segments, kept so that new segments can be written over them. Writing to a page
 * that the file system already has costs a tenth of what a new one does. They hold nothing that is needed.
 */
final class SpareFiles {
    private static final String PREFIX = "spare-";
    /** A log with shorter segments is too slow to gain, or has too small a quota to waste any of it. */
    private static final long LEAST_BYTES = 16 << 20;

    private final Path folder;

    SpareFiles(Path folder) {
        this.folder = folder;
    }

    /** Takes the file from a segment that is about to be deleted, if it is worth keeping. */
    void keep(Segment segment) {
        File file = segment.staged().toFile();
        if (file.length() >= LEAST_BYTES) {
            file.renameTo(folder.resolve(PREFIX + segment.number()).toFile());
        }
    }

    /** Moves one to this path, if there is one. A file that has a second name belongs to a run that has been set aside. */
    void moveOneTo(Path target) throws IOException {
        for (Path spare : all()) {
            if (Files.getAttribute(spare, "unix:nlink").equals(1)) {
                Files.move(spare, target);
                return;
            }
            Files.delete(spare);
        }
    }

    void deleteAll() {
        all().forEach(FileRemoval::deleteQuietly);
    }

    private List<Path> all() {
        return FileDisk.names(folder).stream()
                .filter(name -> name.startsWith(PREFIX))
                .map(folder::resolve)
                .toList();
    }
}
