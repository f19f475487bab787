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

    private final BeforeImages keeper;

    PathChanges(BeforeImages keeper) {
        this.keeper = keeper;
    }

    void create(Path path) throws IOException {
        create(keeper.image(path));
    }

    void create(BeforeImage image) {
        image.tally.flags = (image.tally.flags & ~PathTally.REMOVED) | PathTally.UNDER_WAY;
        image.tally.lastNs = keeper.stamp();
        keeper.update(image);
    }

    void setAttributes(Path path, PathState state) throws IOException {
        BeforeImage image = keeper.image(path);
        image.tally.lastNs = keeper.stamp();
        if (image.tally.base == PathTally.UNKNOWN) {
            image.tally.countFrom(state.size(), image.tally.lastNs);
        }
        keeper.update(image);
    }

    /** Called before what is at a path, in this state, leaves it. */
    void remove(Path path, PathState state) throws IOException {
        BeforeImage image = saveWhole(path, state);
        boolean onlyOwn = isOnlyOwnWork(image.path, state);
        image.tally.reset(keeper.stamp());
        image.tally.flags |= onlyOwn ? PathTally.REMOVED : 0;
        keeper.update(image);
    }

    void rename(Path from, PathState moved, Path to) throws IOException {
        PathState replaced = PathState.of(to);
        BeforeImage image = saveWhole(to, replaced);
        image.tally.reset(keeper.stamp());
        image.tally.countFrom(Math.max(moved.size(), replaced.size()), image.tally.resetNs);

        keeper.update(image);
        remove(from, moved);
        boolean entersFolder = moved.isFolder() && (replaced.isFolder() || !replaced.exists());
        for (Path entry : entersFolder ? Folders.list(from) : List.<Path>of()) {
            keeper.attempt(entry, () -> rename(entry, PathState.of(entry), to.resolve(entry.getFileName())));
        }
    }

    /** Called before an open empties a regular file, which is in this state. */
    void empty(Path path, PathState state) throws IOException {
        BeforeImage image = keeper.image(path);
        if (unsavedBytes(image, state) >= SMALLEST_REPLACED) {
            keeper.keptFiles().replaceWithEmpty(path, keeper.linkName(), kept -> {
                keeper.save(image, kept);
                keeper.sender().sendIfDue();
            });
        }
        PathState now = state.size() >= KeptFiles.SMALLEST ? PathState.of(path) : state;
        prepareToDestroy(image, path, now);
        copy(image, path, now);
        image.tally.reset(keeper.stamp());
        image.tally.flags |= PathTally.UNDER_WAY;
        keeper.update(image);
    }

    /** Called before a file's bytes are first destroyed in place through one open of it. */
    void prepareToDestroy(BeforeImage image, Path path, PathState state) throws IOException {
        refuseNewNameOfOtherFile(image, path, state);
        keeper.keptFiles().unshare(path, state);
    }

    /**
     * A write through a new hard link also changes another path, of which there is no before-image, so it cannot be
     * undone.
     */
    void refuseNewNameOfOtherFile(BeforeImage image, Path path, PathState state) throws IOException {
        if (!image.state.isFile() && state.isFile() && state.links() > 1) {
            if (state.links() > 1 + keeper.keptFiles().linksTo(path, state).size()) {
                keeper.lose(path + " was written through a hard link that the job had made");
            }
        }
    }

    private BeforeImage saveWhole(Path path, PathState state) throws IOException {
        BeforeImage image = keeper.image(path);
        KeptLink kept = unsavedBytes(image, state) >= KeptFiles.SMALLEST
                ? keeper.keptFiles().link(path, state, keeper.linkName())
                : null;
        if (kept == null) {
            copy(image, path, state);
        } else {
            keeper.save(image, kept);
        }
        return image;
    }

    private void copy(BeforeImage image, Path path, PathState state) throws IOException {
        if (unsavedBytes(image, state) > 0) {
            try (FileChannel file = Folders.open(path)) {
                keeper.save(image, file, 0, state.size());
            } catch (NoSuchFileException e) {
                // Another rank has been quicker, and has saved it.
            }
        }
    }

    private boolean isOnlyOwnWork(String path, PathState state) {
        PathTally tally = keeper.history().tally(path, RankHistory.TOP);
        return !state.isFile()
                || (state.size() <= Math.max(0, tally.base + tally.grown)
                        && (state.modifiedNs() <= tally.lastNs || tally.has(PathTally.UNDER_WAY)));
    }

    private static long unsavedBytes(BeforeImage image, PathState state) {
        return image.unsaved(0, state.size()).stream()
                .mapToLong(Ranges.Range::length)
                .sum();
    }
}
