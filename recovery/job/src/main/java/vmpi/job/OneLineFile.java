package vmpi.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import vmpi.vprotocol.undo.Folders;

/** A file that holds its format and one value, as in {@code format 2: VALUE}. */
final class OneLineFile {
    private static final String PREFIX = "format 2: ";

    private OneLineFile() {}

    /** Replaces the file in one step, which a power cut cannot tear. */
    static void write(Path file, String value) throws IOException {
        Folders.commit(Files.writeString(file.resolveSibling(file.getFileName() + ".new"), PREFIX + value), file);
    }

    /** Whether the file exists, and is anything but what {@link #write} makes of this value. */
    static boolean holdsOtherThan(Path file, String value) throws IOException {
        return Files.exists(file) && !Files.readString(file).equals(PREFIX + value);
    }

    /** Empty if there is no such file. */
    static Optional<String> read(Path file) throws IOException {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        String line = Files.readString(file);
        if (!line.startsWith(PREFIX)) {
            throw new IOException(file + " is damaged, or has an unknown format");
        }
        return Optional.of(line.substring(PREFIX.length()));
    }
}
