package vmpi.vprotocol.undo;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * Keeps what is needed to undo one rank's changes to the program's files. It is called before each change that is
 * really made, and never for one that is replayed. The change may then still fail, or the process may die first. Paths
 * are absolute. Any thread may call it. If it cannot save something it does not throw, but records that the interval
 * cannot be undone.
 */
public final class UndoLog {
    private final LongSupplier epochNs;
    private final FileSystem fileSystem;
    private final BeforeImages keeper;
    private final PathChanges changes;
    private final RealPaths realPaths = new RealPaths();
    private final LastReads looked = new LastReads();
    private final LastReads listed = new LastReads();
    private final LastReads named = new LastReads();
    private final Set<Writer> writers = Collections.newSetFromMap(new WeakHashMap<>());
    private final long startedNs;
    private long forcedUntilNs;
    private @Nullable String givenUp;

    /**
     * Like {@link RankLog#item}, it may throw {@link DiskFullException} or {@link DamagedLogException}.
     *
     * @param epochNs the host's real clock, by which files get their times
     * @param jobFolder the job's folder on this host, on the same {@link FileSystem} as the paths
     */
    public UndoLog(RankLog log, LongSupplier epochNs, Path jobFolder) {
        this.epochNs = epochNs;
        this.fileSystem = jobFolder.getFileSystem();
        this.keeper = new BeforeImages(log, epochNs, jobFolder);
        this.changes = new PathChanges(keeper);
        this.startedNs = keeper.stamp();
    }

    /** A file, folder or link may be about to appear here. Something may be there already, which then stays as it is. */
    public synchronized void beforeCreate(Path path) {
        keeper.attempt(path, () -> {
            BeforeImage known = keeper.find(realPaths.asLastSeen(path));
            if (known != null && known.tally.least > 0) {
                // The rank has written to it, so this is most likely one more open to append a line.
                changes.create(known);
                return;
            }
            Path entry = realPaths.ofEntry(path);
            PathState state = reachable(entry);
            if (state != null && !state.exists()) {
                changes.create(entry);
            } else {
                named.add(path, epochNs.getAsLong());
            }
            if (state != null && state.kind() == PathState.Kind.LINK) {
                Path end = realPaths.ofContents(path);
                if (PathState.ABSENT.equals(reachable(end))) {
                    changes.create(end);
                }
            }
        });
    }

    /** Called before a file, a link or an empty folder is deleted. */
    public synchronized void beforeDelete(Path path) {
        keeper.attempt(path, () -> {
            Path entry = realPaths.ofEntry(path);
            PathState state = beforeLeaving(entry);
            if (state != null && state.exists()) {
                changes.remove(entry, state);
            }
        });
    }

    /** Called before a file or folder is renamed, perhaps over another. */
    public synchronized void beforeRename(Path from, Path to) {
        keeper.attempt(from, () -> {
            Path source = realPaths.ofEntry(from);
            Path target = realPaths.ofEntry(to);
            PathState moved = beforeLeaving(source);
            if (moved != null && moved.exists() && !target.startsWith(source) && beforeLeaving(target) != null) {
                changes.rename(source, moved, target);
            }
        });
    }

    /** Called before permissions, the owner or times are set. */
    public synchronized void beforeAttributes(Path path) {
        keeper.attempt(path, () -> {
            Path real = realPaths.ofContents(path);
            PathState state = reachable(real);
            if (state != null && (state.isFile() || state.isFolder())) {
                changes.setAttributes(real, state);
            }
        });
    }

    /** Called before an open that empties the file, if it exists. */
    public synchronized void beforeTruncatingOpen(Path path) {
        keeper.attempt(path, () -> {
            Path real = realPaths.ofContents(path);
            PathState state = reachable(real);
            if (state != null && state.isFile()) {
                changes.empty(real, state);
            } else if (state != null && !state.exists()) {
                changes.create(real);
            }
        });
    }

    /**
     * Called last before each change. The {@link ChangedFlag} goes up only once the first entry has been copied: a
     * restart that finds the flag beside a copy with no entry must take the log for lost.
     *
     * @param copy waits until the log is on the host that keeps this rank's copy
     */
    public void stabilize(Runnable copy) {
        copy.run();
        sendIfDue();
        if (keeper.flagIsDue()) {
            synchronized (this) {
                keeper.raiseFlag();
            }
            // A flag that cannot be made gives up the interval.
            copy.run();
            sendIfDue();
        }
    }

    /** The program has read from a file, or has looked at a path. */
    public synchronized void onLook(Path path) {
        looked.add(path, epochNs.getAsLong());
    }

    /** The program has listed a folder. */
    public synchronized void onList(Path folder) {
        listed.add(folder, epochNs.getAsLong());
    }

    /** A regular file has just been opened for writing, or opened again at the end of a replay. */
    public synchronized Writer opened(Path path) {
        Writer writer = new Writer(new WrittenFile(keeper, changes, realPaths, path));
        writers.add(writer);
        writer.file.onOpened();
        return writer;
    }

    /** The rank's changes cannot be undone from now on, so a restart of the whole job stops with this reason. */
    public synchronized void giveUp(String reason) {
        givenUp = reason;
        keeper.lose(reason);
    }

    /**
     * A checkpoint is being saved, while no change is under way. Returns what it holds, to undo back to this point. The
     * files that have been changed are forced to disk, since a checkpoint must survive a power cut.
     */
    public synchronized byte[] mark() {
        if (keeper.hasEverChangedFiles()) {
            keeper.attemptOnLog(() -> force(keeper.makeDurable(forcedUntilNs)));
        }
        UndoMark mark = new UndoMark(
                beginInterval(0),
                Stream.of(looked, listed, named).map(LastReads::forgottenNs).reduce(startedNs, Math::max),
                looked.byRealPath(realPaths),
                listed.byRealPath(realPaths),
                named.byRealPath(realPaths));
        forcedUntilNs = mark.interval();
        return mark.encode();
    }

    /** The process has jumped to the checkpoint with this mark. */
    public synchronized void restored(byte[] mark) {
        forcedUntilNs = UndoMark.decode(mark).interval();
        beginInterval(forcedUntilNs);
    }

    /** This is the mark of the oldest checkpoint that is kept: a restart goes to it, to a later one, or to the top. */
    public synchronized void release(byte[] mark) {
        if (keeper.hasEverChangedFiles()) {
            keeper.release(
                    Math.min(UndoMark.decode(mark).interval(), keeper.sender().mergeLimit()));
        }
    }

    private void sendIfDue() {
        if (keeper.sender().isDue()) {
            synchronized (this) {
                keeper.sender().sendIfDue();
            }
        }
    }

    private long beginInterval(long notBeforeNs) {
        long interval = keeper.beginInterval(notBeforeNs);
        if (givenUp != null) {
            keeper.lose(givenUp);
        }
        return interval;
    }

    private @Nullable PathState beforeLeaving(Path entry) {
        PathState state = reachable(entry);
        named.add(entry, epochNs.getAsLong());
        if (state != null && state.exists()) {

            writers.forEach(writer -> writer.file.beforeLeaving(entry, state));
        }
        return state;
    }

    private void force(List<String> paths) {
        Map<Path, WrittenFile> open = new HashMap<>();
        writers.forEach(writer -> open.put(writer.file.path(), writer.file));
        Set<Path> all = new HashSet<>();
        for (String name : paths) {
            Path path = fileSystem.getPath(name);
            all.add(path);
            all.add(path.resolveSibling("."));
        }
        for (Path path : all) {
            try {
                WrittenFile file = open.get(path);
                if (file != null) {
                    file.force();
                } else if (Files.isRegularFile(path) || Files.isDirectory(path)) {
                    Folders.force(path);
                }
            } catch (IOException goneOrUnreadable) {
                // If this fails, a restart still checks the file's length.
            }
        }
    }

    /** Null if the path is the system's own, or if no change to it can succeed. */
    private static @Nullable PathState reachable(Path path) {
        try {
            return path.startsWith("/proc") || path.startsWith("/sys") ? null : PathState.of(path);
        } catch (IOException e) {
            return null;
        }
    }

    /** One open file. One thread at a time calls it. */
    public final class Writer {
        private final WrittenFile file;

        private Writer(WrittenFile file) {
            this.file = file;
        }

        /** This process has renamed the file, or a folder above it. */
        public void renamed(Path path) {
            synchronized (UndoLog.this) {
                file.onRenamed(realPaths.ofEntry(path));
            }
        }

        /** Called before bytes are written at an offset, within the file or past its end. */
        public void beforeWrite(long offset, long length) {
            synchronized (UndoLog.this) {
                file.beforeWrite(offset, length, false);
            }
        }

        /** Called before bytes are appended to the file, which has just been seen to have {@code size} bytes. */
        public void beforeAppend(long size, long length) {
            synchronized (UndoLog.this) {
                file.beforeWrite(size, length, true);
            }
        }

        /** Called before a new, empty file is filled in one go, as by a copy, with as many bytes as may turn up. */
        public void beforeFill() {
            synchronized (UndoLog.this) {
                file.beforeFill();
            }
        }

        public void beforeResize(long size) {
            synchronized (UndoLog.this) {
                file.beforeResize(size);
            }
        }

        /** Called before a range is mapped for writing. It may then change at any time, with no further call. */
        public void beforeMap(long offset, long length) {
            synchronized (UndoLog.this) {
                file.beforeMap(offset, length);
            }
        }

        /** The change that was announced last has been made, or has failed. */
        public void afterChange(boolean made) {
            synchronized (UndoLog.this) {
                file.afterChange(made);
            }
        }

        public void close() {
            synchronized (UndoLog.this) {
                writers.remove(this);
                file.close();
            }
        }
    }
}
