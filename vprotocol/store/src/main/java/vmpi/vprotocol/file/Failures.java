package vmpi.vprotocol.file;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * Says what a failed file operation means. Damage and a full disk lead to the fallback, so they are assumed only on
 * evidence. All else is a fault of the surroundings, at which the job stops as it is.
 */
final class Failures {
    static final String NO_SPACE = "No space left on device";

    private static final List<String> FULL = List.of(NO_SPACE, "quota exceeded", "File too large");

    /** The system's words may be translated, so a disk with less room than this counts as full whatever they are. */
    private static final long NEARLY_FULL_BYTES = 4 << 20;

    private static final int MOST_CAUSES = 16;

    private Failures() {}

    static RuntimeException ofReading(Path path, IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return new DamagedLogException(path + " is missing", cause);
        } else if (cause instanceof EOFException) {
            return new DamagedLogException("cannot read " + path + ": " + cause.getMessage(), cause);
        }
        return Surroundings.fault("cannot read " + path, cause);
    }

    /** An {@link InternalError} is a mapped page that the disk cannot supply. A folder that has gone holds no more either. */
    static RuntimeException ofWriting(Path path, Throwable thrown) {
        Throwable cause = causes(thrown).reduce(thrown, (outer, inner) -> inner);
        String reason = Surroundings.reason(cause);
        boolean full = cause instanceof InternalError
                || cause instanceof NoSuchFileException
                || FULL.stream().anyMatch(reason::contains)
                || isNearlyFull(path);
        return full
                ? new DiskFullException("cannot write " + path + ": " + reason, thrown)
                : Surroundings.fault("cannot write " + path, cause);
    }

    /** The cause, if any, with which the system has refused to open or map a file. */
    static @Nullable IOException systemRefusal(Throwable thrown) {
        return causes(thrown)
                .filter(cause -> cause instanceof FileNotFoundException
                        || cause instanceof FileSystemException
                        || cause.getClass() == IOException.class)
                .map(IOException.class::cast)
                .findFirst()
                .orElse(null);
    }

    private static Stream<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
    }

    private static boolean isNearlyFull(Path path) {
        return Stream.iterate(path.toAbsolutePath(), Objects::nonNull, Path::getParent)
                .map(Path::toFile)
                .filter(file -> file.getTotalSpace() > 0)
                .limit(1)
                .anyMatch(file -> file.getUsableSpace() < NEARLY_FULL_BYTES);
    }
}
