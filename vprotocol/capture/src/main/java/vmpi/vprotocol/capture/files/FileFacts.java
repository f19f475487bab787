package vmpi.vprotocol.capture.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.FileRecord;

/**
 * What is known of a file as it is opened.
 *
 * @param modifiedMs when it was last written; if the open is replayed, when that was first made
 */
public record FileFacts(Type type, long size, long inode, long modifiedMs) {
    /** File systems stamp files from a clock that lags by up to this much. */
    static final long COARSEST_TICK_MS = 10;

    /** The codes are the positions in this list, and are stored. */
    public enum Type {
        /** A regular file, whose bytes are logged as they are read. */
        FILE,
        /** A regular file that is older than the job, and too big to log. A replay reads it again. */
        INPUT,
        FOLDER,
        /** A pipe or a device, which is left alone. */
        OTHER
    }

    /** Null if there is nothing at the path, or it cannot be seen. */
    static @Nullable FileFacts of(Path path, LinkOption... options) {
        try {
            Map<String, Object> all =
                    Files.readAttributes(path, "unix:ino,size,lastModifiedTime,isRegularFile,isDirectory", options);
            Type type = Boolean.TRUE.equals(all.get("isRegularFile"))
                    ? Type.FILE
                    : Boolean.TRUE.equals(all.get("isDirectory")) ? Type.FOLDER : Type.OTHER;
            return new FileFacts(
                    type,
                    (Long) requireNonNull(all.get("size")),
                    ((Number) requireNonNull(all.get("ino"))).longValue(),
                    ((FileTime) requireNonNull(all.get("lastModifiedTime"))).toMillis());
        } catch (IOException absent) {
            return null;
        }
    }

    static FileFacts of(FileRecord open) {
        return new FileFacts(Type.values()[open.checksum], open.value, open.extra, open.stamp / 1000);
    }

    @SuppressWarnings("EnumOrdinal")
    void storeIn(FileRecord open) {
        open.checksum = type.ordinal();
        open.value = size;
        open.extra = inode;
    }
}
