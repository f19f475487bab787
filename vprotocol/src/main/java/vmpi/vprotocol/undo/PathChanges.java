package vmpi.vprotocol.undo;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/**
 * Saves what a change to a whole path destroys. A rename counts as the removal of one path and the replacement of
 * another, so that every path can be put back on its own, whichever ranks have touched it. Paths are real.
 */
final class PathChanges {
    /** Emptying a smaller file is not worth a search for processes that have it open. */
    private static final long SMALLEST_REPLACED = 8 << 20;

    private final Recorder recorder;

    PathChanges(Recorder recorder) {
        this.recorder = recorder;
    }

    void create(Path path) throws IOException {
        Image image = recorder.image(path);
        image.tally.flags = (image.tally.flags & ~Tally.REMOVED) | Tally.UNDER_WAY;
        image.tally.lastNs = recorder.stamp();
        recorder.update(image);
    }

    void setAttributes(Path path, FileState state) throws IOException {
        Image image = recorder.image(path);
        image.tally.lastNs = recorder.stamp();
        if (image.tally.base == Tally.UNKNOWN) {
            image.tally.countFrom(state.size(), image.tally.lastNs);
        }
        recorder.update(image);
    }

    /** Comes before what is at a path, in this state, leaves it. */
    void remove(Path path, FileState state) throws IOException {
        Image image = saveWhole(path, state);
        boolean onlyOwn = isOnlyOwnWork(image.path, state);
        image.tally.reset(recorder.stamp());
        image.tally.flags |= onlyOwn ? Tally.REMOVED : 0;
        recorder.update(image);
    }

    void rename(Path from, FileState moved, Path to) throws IOException {
        FileState replaced = FileState.of(to);
        Image image = saveWhole(to, replaced);
        image.tally.reset(recorder.stamp());
        image.tally.countFrom(Math.max(moved.size(), replaced.size()), image.tally.resetNs);

        recorder.update(image);
        remove(from, moved);
        boolean entersFolder = moved.isFolder() && (replaced.isFolder() || !replaced.exists());
        for (Path entry : entersFolder ? Folders.list(from) : List.<Path>of()) {
            recorder.attempt(entry, () -> rename(entry, FileState.of(entry), to.resolve(entry.getFileName())));
        }
    }

    /** Comes before an open empties a regular file, which is in this state. */
    void empty(Path path, FileState state) throws IOException {
        Image image = recorder.image(path);
        if (unsavedBytes(image, state) >= SMALLEST_REPLACED) {
            recorder.keptFiles().replaceWithEmpty(path, recorder.linkName(), kept -> recorder.save(image, kept));
        }
        FileState now = state.size() >= KeptFiles.SMALLEST ? FileState.of(path) : state;
        prepareToDestroy(image, path, now);
        copy(image, path, now);
        image.tally.reset(recorder.stamp());
        image.tally.flags |= Tally.UNDER_WAY;
        recorder.update(image);
    }

    /** Comes before a file's bytes are first destroyed in place through one open of it. */
    void prepareToDestroy(Image image, Path path, FileState state) throws IOException {
        recorder.keptFiles().unshare(path, state);
        refuseNewNameOfOtherFile(image, path, state);
    }

    /** A change through a new hard link also changes a path of which there is no image. */
    void refuseNewNameOfOtherFile(Image image, Path path, FileState state) throws IOException {
        if (!image.state.isFile() && state.isFile() && state.links() > 1) {
            if (state.links() > 1 + recorder.keptFiles().linksTo(path, state).size()) {
                recorder.lose(path + " was written through a hard link that the job had made");
            }
        }
    }

    private Image saveWhole(Path path, FileState state) throws IOException {
        Image image = recorder.image(path);
        Kept kept = unsavedBytes(image, state) >= KeptFiles.SMALLEST
                ? recorder.keptFiles().link(path, state, recorder.linkName())
                : null;
        if (kept == null) {
            copy(image, path, state);
        } else {
            recorder.save(image, kept);
        }
        return image;
    }

    private void copy(Image image, Path path, FileState state) throws IOException {
        if (unsavedBytes(image, state) > 0) {
            try (FileChannel file = Folders.open(path)) {
                recorder.save(image, file, 0, state.size());
            } catch (NoSuchFileException e) {
                // Another rank has been quicker, and has saved it.
            }
        }
    }

    private boolean isOnlyOwnWork(String path, FileState state) {
        Tally tally = recorder.history().tally(path, History.TOP);
        return !state.isFile()
                || (state.size() <= Math.max(0, tally.base + tally.grown)
                        && (state.modifiedNs() <= tally.lastNs || tally.has(Tally.UNDER_WAY)));
    }

    private static long unsavedBytes(Image image, FileState state) {
        return image.unsaved(0, state.size()).stream()
                .mapToLong(Ranges.Range::length)
                .sum();
    }
}
