package vmpi.vprotocol.undo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * Says that a folder's undo logs have come from a {@link GatheredUndo}, and so do not tell how far each file has grown. Whatever
 * was done to those files up to a time then counts as the job's. It is an empty file, with that time as its own.
 */
public final class MissingTallies {
    private static final String NAME = "untallied";

    private MissingTallies() {}

    public static void noteUntil(Path jobFolder, Instant time) throws IOException {
        Files.setLastModifiedTime(Files.write(jobFolder.resolve(NAME), new byte[0]), FileTime.from(time));
    }

    /** 0 if none is missing. */
    static long untilNs(Path jobFolder) throws IOException {
        Path file = jobFolder.resolve(NAME);
        return Files.exists(file) ? Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS) : 0;
    }

    /** Those changes have been undone. */
    public static void clear(Path jobFolder) throws IOException {
        Files.deleteIfExists(jobFolder.resolve(NAME));
    }
}
