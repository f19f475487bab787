package vmpi.vprotocol.undo;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.error.SurroundingsException;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/** Saves what the writes through one open file destroy. Writes to new parts of it cost no system call and no entry. */
final class WrittenFile {
    private static final int SMALLEST_BLOCK = 4 << 10;
    private static final int LARGEST_BLOCK = 1 << 20;

    private final BeforeImages keeper;
    private final PathChanges changes;
    private final RealPaths realPaths;
    private Path path;

    /** The path as the program gave it, for as long as {@link #path} may be out of date. */
    private @Nullable Path unconfirmed;

    private @Nullable BeforeImage image;
    private int version;

    /** It stays open as long as the program's, since closing it would release the program's locks on the file. */
    private @Nullable FileChannel reader;

    /** What was at the path when this process set out to remove it, until it is known whether that has happened. */
    private @Nullable PathState leaving;

    private long announcedEnd;
    private boolean nameless;
    private boolean preparedToDestroy;

    WrittenFile(BeforeImages keeper, PathChanges changes, RealPaths realPaths, Path given) {
        this.realPaths = realPaths;
        this.keeper = keeper;
        this.changes = changes;
        this.path = realPaths.asLastSeen(given);
        this.unconfirmed = given;
    }

    Path path() {
        return path;
    }

    /** The open may have made or emptied the file. */
    void onOpened() {
        keeper.attempt(path, () -> {
            BeforeImage last = keeper.find(path);
            if (last == null || last.tally.least == 0) {
                confirmPath();
            }
            BeforeImage known = keeper.find(path);
            if (known != null && known.tally.has(PathTally.UNDER_WAY)) {
                end(known);
            }
        });
    }

    void beforeLeaving(Path entry, PathState state) {
        confirmPath();
        if (entry.equals(path) && leaving == null) {
            leaving = state;
            forgetImage();
        }
    }

    void onRenamed(Path newPath) {
        path = newPath;
        unconfirmed = null;
        leaving = null;
        nameless = false;
        forgetImage();
    }

    private void forgetImage() {
        image = null;
        preparedToDestroy = false;
    }

    void beforeWrite(long offset, long length, boolean appended) {
        announcedEnd = length == 0 ? 0 : offset + length;
        try {
            if (unconfirmed != null && !(appended && followsOwnWrite(offset))) {
                confirmPath();
            }
            BeforeImage current = current();
            if (current == null) {
                return;
            }
            if (current.tally.base == PathTally.UNKNOWN) {
                startCounting(current, offset, appended);
            }
            if (!appended) {
                beforeDestroying(current, offset, offset + length);
            }
            current.tally.onWrite(offset, length, appended);
            keeper.update(current);
        } catch (IOException | DiskFullException | DamagedLogException | SurroundingsException e) {
            keeper.onFailure(path, e);
        }
    }

    void beforeResize(long size) {
        confirmPath();
        announcedEnd = 0;
        keeper.attempt(path, () -> {
            BeforeImage current = current();
            if (current != null) {
                beforeDestroying(current, size, Math.max(size, current.state.size()));
                current.tally.reset(keeper.stamp());
                current.tally.countFrom(Math.max(size, PathState.of(path).size()), current.tally.resetNs);
                current.tally.flags |= PathTally.UNDER_WAY | PathTally.AT_OFFSETS;
                keeper.update(current);
            }
        });
    }

    void beforeFill() {
        confirmPath();
        announcedEnd = 0;
        keeper.attempt(path, () -> {
            BeforeImage current = current();
            if (current != null) {
                current.tally.reset(keeper.stamp());
                current.tally.flags |= PathTally.UNDER_WAY;
                keeper.update(current);
            }
        });
    }

    void beforeMap(long offset, long length) {
        beforeWrite(offset, length, false);
        keeper.attempt(path, () -> {
            BeforeImage current = current();
            if (current != null) {
                current.tally.flags |= PathTally.MAPPED;
                keeper.update(current);
            }
        });
    }

    void afterChange(boolean made) {
        try {
            BeforeImage current = current();
            if (current != null) {
                current.tally.least = Math.max(current.tally.least, made ? announcedEnd : 0);
                end(current);
            }
        } catch (IOException | DiskFullException | DamagedLogException | SurroundingsException e) {
            keeper.onFailure(path, e);
        }
    }

    void force() throws IOException {
        reader().force(true);
    }

    void close() {
        CloseHelper.quietClose(reader);
    }

    /** Null if nothing need be saved. */
    private @Nullable BeforeImage current() throws IOException {
        if (keeper.isUntidy()) {
            keeper.attempt(path, () -> {});
        }
        if (!keeper.isRecording()) {
            return null;
        }
        if (image == null || version != keeper.version()) {
            forgetImage();
            image = hasName() ? takeImage() : null;
            version = keeper.version();
        }
        return image;
    }

    /** Whether the file is as long as this rank's last write left it, which shows that it is still the same file. */
    private boolean followsOwnWrite(long size) {
        BeforeImage known = keeper.isRecording() ? keeper.find(path) : null;
        return known != null && known.tally.least == size;
    }

    private void confirmPath() {
        if (unconfirmed != null) {
            path = realPaths.ofContents(unconfirmed);
            unconfirmed = null;
            forgetImage();
        }
    }

    private boolean hasName() throws IOException {
        if (leaving != null) {
            nameless |= PathState.of(path).inode() != leaving.inode();
            leaving = null;
        }
        return !nameless;
    }

    private BeforeImage takeImage() throws IOException {
        boolean first = keeper.find(path) == null;
        BeforeImage taken = keeper.image(path);
        if (first && !taken.state.isFile()) {
            keeper.lose(path + " was written after another process had moved or deleted it");
        }
        return taken;
    }

    private void startCounting(BeforeImage current, long offset, boolean appended) throws IOException {
        PathState state = PathState.of(path);
        changes.refuseNewNameOfOtherFile(current, path, state);
        current.tally.countFrom(appended ? offset : state.size(), keeper.stamp());
    }

    private void beforeDestroying(BeforeImage current, long from, long to) throws IOException {
        if (!preparedToDestroy) {
            preparedToDestroy = true;
            changes.prepareToDestroy(current, path, PathState.of(path));
        }
        if (!current.unsaved(from, to).isEmpty()) {
            // The more pieces there are, the larger the blocks, which bounds their number.
            long block = Math.min(
                    LARGEST_BLOCK,
                    (long) SMALLEST_BLOCK
                            << Math.min(Byte.SIZE, current.pieces().size() >> 11));
            try {
                keeper.save(current, reader(), from / block * block, (to + block - 1) / block * block);
            } catch (NoSuchFileException e) {
                // Another rank has removed the file, and has saved it.
            }
        }
    }

    private void end(BeforeImage current) {
        current.tally.flags &= ~PathTally.UNDER_WAY;
        current.tally.lastNs = keeper.stamp();
        keeper.update(current);
    }

    private FileChannel reader() throws IOException {
        if (reader == null) {
            reader = Folders.open(path);
        }
        return reader;
    }
}
