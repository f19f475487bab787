package vmpi.vprotocol.undo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import vmpi.vprotocol.store.DiskFullException;

/**
 * An empty file that says that a rank has changed files. It lies outside the rank's folder, so that it survives the
 * loss of that folder.
 */
public final class ChangedFlag {
    private static final String PREFIX = "changed-";

    private ChangedFlag() {}

    /** Throws {@link DiskFullException} if it cannot be made. */
    public static void raise(Path jobFolder, int rank) {
        try {
            Files.createDirectories(jobFolder.resolve(KeptFiles.FOLDER));
            Folders.open(of(jobFolder, rank), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                    .close();
        } catch (IOException e) {
            throw new DiskFullException(FailureText.of(e), e);
        }
    }

    static boolean isRaised(Path jobFolder, int rank) {
        return Files.exists(of(jobFolder, rank));
    }

    static void lowerAll(Path jobFolder) throws IOException {
        for (Path file : Folders.list(jobFolder.resolve(KeptFiles.FOLDER))) {
            if (file.getFileName().toString().startsWith(PREFIX)) {
                Files.delete(file);
            }
        }
    }

    private static Path of(Path jobFolder, int rank) {
        return jobFolder.resolve(KeptFiles.FOLDER).resolve(PREFIX + rank);
    }
}
