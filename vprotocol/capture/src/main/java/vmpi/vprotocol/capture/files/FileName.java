package vmpi.vprotocol.capture.files;

import java.nio.file.Path;
import vmpi.vprotocol.log.FileRecord;

/**
 * An absolute path, and its id in the log. The id is a hash of the path relative to the working directory, so that a
 * rank can be replayed in another directory.
 */
public record FileName(Path path, long id) {
    static FileName of(Path path, String workingFolder) {
        String text = (path.toString().contains("/.") ? path.normalize() : path).toString();
        int prefix = workingFolder.length();
        boolean inside = text.startsWith(workingFolder) && (text.length() == prefix || text.charAt(prefix) == '/');
        long hash = inside ? 1 : 2;
        for (int i = inside ? prefix : 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001B3L;
        }
        return new FileName(path, mix(hash, 0));
    }

    /** Hashes two numbers into one that fits a stored word. */
    public static long mix(long one, long other) {
        long z = (one * 0x9E3779B97F4A7C15L + other) * 0xBF58476D1CE4E5B9L;
        return (((z ^ (z >>> 29)) * 0x94D049BB133111EBL) >>> 16) & FileRecord.ID_MASK;
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
