package vmpi.vprotocol.undo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds out from {@code /proc} which files this user's processes have open. */
final class FilesInUse {
    private FilesInUse() {}

    /** Whether any may have open the file that is, or has been, at a real path. True if that cannot be found out. */
    static boolean mayInclude(Path path, Path sameFile) {
        Path processes = path.getFileSystem().getPath("/proc");
        try {
            return !Files.isDirectory(processes.resolve("self/fd"))
                    || Folders.list(processes).stream().anyMatch(process -> hasOpen(process, path, sameFile));
        } catch (IOException e) {
            return true;
        }
    }

    private static boolean hasOpen(Path process, Path path, Path sameFile) {
        try {
            return Folders.list(process.resolve("fd")).stream().anyMatch(open -> leadsTo(open, path, sameFile));
        } catch (IOException notAProcessOfThisUser) {
            return false;
        }
    }

    /** Compares the name first, since examining a file on a dead server would never return. */
    private static boolean leadsTo(Path descriptor, Path path, Path sameFile) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith(path.toString())
                    && Files.isSameFile(descriptor, sameFile);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
