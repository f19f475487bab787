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

    private final Recorder recorder;
    private final PathChanges changes;
    private Path path;
    private @Nullable Image image;
    private int version;

    /** It stays open as long as the program's, since closing it would release the program's locks on the file. */
    private @Nullable FileChannel reader;

    /** What was at the path when this process set out to remove it, until it is known whether that has happened. */
    private @Nullable FileState leaving;

    private long announcedEnd;
    private boolean nameless;
    private boolean preparedToDestroy;

    WrittenFile(Recorder recorder, PathChanges changes, Path path) {
        this.recorder = recorder;
        this.changes = changes;
        this.path = path;
    }

    Path path() {
        return path;
    }

    /** The open may have made or emptied the file. */
    void onOpened() {
        recorder.attempt(path, () -> {
            Image known = recorder.find(path);
            if (known != null && known.tally.has(Tally.UNDER_WAY)) {
                end(known);
            }
        });
    }

    void beforeLeaving(Path entry, FileState state) {
        if (entry.equals(path) && leaving == null) {
            leaving = state;
            forgetImage();
        }
    }

    void onRenamed(Path newPath) {
        path = newPath;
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
            Image current = current();
            if (current == null) {
                return;
            }
            if (current.tally.base == Tally.UNKNOWN) {
                startCounting(current, offset, appended);
            }
            if (!appended) {
                beforeDestroying(current, offset, offset + length);
            }
            current.tally.onWrite(offset, length, appended);
            recorder.update(current);
        } catch (IOException | DiskFullException | DamagedLogException | SurroundingsException e) {
            recorder.onFailure(path, e);
        }
    }

    void beforeResize(long size) {
        announcedEnd = 0;
        recorder.attempt(path, () -> {
            Image current = current();
            if (current != null) {
                beforeDestroying(current, size, Math.max(size, current.state.size()));
                current.tally.reset(recorder.stamp());
                current.tally.countFrom(Math.max(size, FileState.of(path).size()), current.tally.resetNs);
                current.tally.flags |= Tally.UNDER_WAY | Tally.AT_OFFSETS;
                recorder.update(current);
            }
        });
    }

    void beforeFill() {
        announcedEnd = 0;
        recorder.attempt(path, () -> {
            Image current = current();
            if (current != null) {
                current.tally.reset(recorder.stamp());
                current.tally.flags |= Tally.UNDER_WAY;
                recorder.update(current);
            }
        });
    }

    void beforeMap(long offset, long length) {
        beforeWrite(offset, length, false);
        recorder.attempt(path, () -> {
            Image current = current();
            if (current != null) {
                current.tally.flags |= Tally.MAPPED;
                recorder.update(current);
            }
        });
    }

    void afterChange(boolean made) {
        try {
            Image current = current();
            if (current != null) {
                current.tally.least = Math.max(current.tally.least, made ? announcedEnd : 0);
                end(current);
            }
        } catch (IOException | DiskFullException | DamagedLogException | SurroundingsException e) {
            recorder.onFailure(path, e);
        }
    }

    void force() throws IOException {
        reader().force(true);
    }

    void close() {
        CloseHelper.quietClose(reader);
    }

    /** Null if nothing need be saved. */
    private @Nullable Image current() throws IOException {
        if (recorder.isUntidy()) {
            recorder.attempt(path, () -> {});
        }
        if (!recorder.isRecording()) {
            return null;
        }
        if (image == null || version != recorder.version()) {
            forgetImage();
            image = hasName() ? takeImage() : null;
            version = recorder.version();
        }
        return image;
    }

    private boolean hasName() throws IOException {
        if (leaving != null) {
            nameless |= FileState.of(path).inode() != leaving.inode();
            leaving = null;
        }
        return !nameless;
    }

    private Image takeImage() throws IOException {
        boolean first = recorder.find(path) == null;
        Image taken = recorder.image(path);
        if (first && !taken.state.isFile()) {
            recorder.lose(path + " was written after another process had moved or deleted it");
        }
        return taken;
    }

    private void startCounting(Image current, long offset, boolean appended) throws IOException {
        FileState state = FileState.of(path);
        changes.refuseNewNameOfOtherFile(current, path, state);
        current.tally.countFrom(appended ? offset : state.size(), recorder.stamp());
    }

    private void beforeDestroying(Image current, long from, long to) throws IOException {
        if (!preparedToDestroy) {
            preparedToDestroy = true;
            changes.prepareToDestroy(current, path, FileState.of(path));
        }
        if (!current.unsaved(from, to).isEmpty()) {
            // Blocks grow with their number, which keeps that down.
            long block = Math.min(
                    LARGEST_BLOCK,
                    (long) SMALLEST_BLOCK
                            << Math.min(Byte.SIZE, current.pieces().size() >> 11));
            try {
                recorder.save(current, reader(), from / block * block, (to + block - 1) / block * block);
            } catch (NoSuchFileException e) {
                // Another rank has removed the file, and has saved it.
            }
        }
    }

    private void end(Image current) {
        current.tally.flags &= ~Tally.UNDER_WAY;
        current.tally.lastNs = recorder.stamp();
        recorder.update(current);
    }

    private FileChannel reader() throws IOException {
        if (reader == null) {
            reader = Folders.open(path);
        }
        return reader;
    }
}
