package vmpi.vprotocol.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The blobs that a process has committed without waiting for the disk. These come often. So the file of one that is deleted is
 * kept, for the next to be written over: new pages cost up to ten times as much, and freeing the old ones waits for the disk.
 */
final class UnforcedBlobs {
    private static final String SPARE = "spare" + FileDisk.UNFINISHED;

    /** The other ranks of a round are trimming their logs. Each forces a few bytes for that, which would wait behind a whole image. */
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final WriteBehind behind = new WriteBehind();
    private final Set<Path> committed = new HashSet<>();
    private @Nullable Path spare;

    synchronized void add(Path blob, WriteBehind.Work force) {
        committed.add(blob);
        behind.add(force);
    }

    void startForcing() {
        behind.startAfter(PAUSE_NS);
    }

    /** Waits until all are on disk, and returns whether this blob is one of them. */
    boolean awaitForced(Path blob) throws IOException {
        behind.await();
        synchronized (this) {
            return committed.contains(blob);
        }
    }

    /** Comes before an item is deleted. Its file is kept only if its successor is unforced too. */
    synchronized void keepIfWanted(Path item) {
        Path renamed = item.resolveSibling(SPARE);
        if (committed.remove(item) && behind.isWaiting() && item.toFile().renameTo(renamed.toFile())) {
            spare = renamed;
        }
    }

    /** Puts the spare file at this path, or else clears that. One that an earlier process has left is deleted. */
    synchronized void supply(Path target) throws IOException {
        Path found = target.resolveSibling(SPARE);
        Files.deleteIfExists(target);
        // A file that has a second name belongs to a run that has been set aside.
        if (found.equals(spare)
                && Files.exists(found)
                && Files.getAttribute(found, "unix:nlink").equals(1)) {
            Files.move(found, target);
        }
        Files.deleteIfExists(found);
    }
}
