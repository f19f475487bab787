package vmpi.vprotocol.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import vmpi.memory.FileRemoval;

/** The files as this host sees them. */
public final class LocalHostFiles implements HostFiles {
    private final Path jobFolder;
    private final LongSupplier epochNs;
    private final KeptFiles keptFiles;
    private final RedoFiles redoFiles;

    public LocalHostFiles(Path jobFolder, LongSupplier epochNs) {
        this.jobFolder = jobFolder;
        this.epochNs = epochNs;
        this.keptFiles = new KeptFiles(jobFolder);
        this.redoFiles = new RedoFiles(jobFolder, keptFiles);
    }

    /** The real clock, by which files get their times. */
    public static long epochNs() {
        Instant now = Instant.now();
        return TimeUnit.SECONDS.toNanos(now.getEpochSecond()) + now.getNano();
    }

    @Override
    public long clockOffsetNs() {
        return 0;
    }

    /**
     * Identifies a file by its inode and change time in nanoseconds, which never coincide on two hosts' separate disks.
     */
    @Override
    public List<String> identify(List<String> paths) throws IOException {
        List<String> identities = new ArrayList<>();
        for (String name : paths) {
            Path path = path(name);
            while (!Files.exists(path, NOFOLLOW_LINKS)) {
                path = requireNonNull(path.getParent());
            }
            refresh(path);
            identities.add(new TreeMap<>(Files.readAttributes(path, "unix:ino,ctime", NOFOLLOW_LINKS)).toString());
        }
        return identities;
    }

    @Override
    public List<Long> sizes(List<String> paths) throws IOException {
        List<Long> sizes = new ArrayList<>();
        for (String name : paths) {
            refresh(path(name));
            PathState state = PathState.ofReal(path(name));
            sizes.add(state.isFile() ? state.size() : -1);
        }
        return sizes;
    }

    @Override
    public Optional<String> check(List<UndoTarget> targets, long thenRedone) throws IOException {
        Map<String, UndoTarget> byPath = new TreeMap<>();
        redoFiles.targets(thenRedone).forEach(target -> byPath.put(target.path(), target));
        targets.forEach(target -> byPath.put(target.path(), target));
        return new Inspection(jobFolder.getFileSystem(), byPath, keptFiles, epochNs).firstObstacle();
    }

    @Override
    public boolean keepForRedo(long undo, List<UndoTarget> targets) throws IOException {
        return redoFiles.write(undo, targets);
    }

    @Override
    public void putBack(List<UndoTarget> targets, Patches patches) throws IOException {
        Restoration restoration = new Restoration(jobFolder.getFileSystem(), targets, keptFiles);
        restoration.prepare();
        try (OutputStream out = restoration.patchStream()) {
            patches.writeTo(out);
        }
        restoration.finish();
    }

    @Override
    public boolean canRedo(long undo) {
        return redoFiles.has(undo);
    }

    @Override
    public void redo(long undo) throws IOException {
        if (canRedo(undo)) {
            try (DataInputStream in = redoFiles.open(undo)) {
                putBack(UndoTarget.readAll(in), in::transferTo);
            }
        }
    }

    @Override
    public void dropRedo() throws IOException {
        redoFiles.removeAll();
    }

    @Override
    public boolean hasChanged(int rank) {
        return ChangedFlag.isRaised(jobFolder, rank);
    }

    @Override
    public void forgetChanges() throws IOException {
        ChangedFlag.lowerAll(jobFolder);
        if (!RedoFiles.existIn(jobFolder)) {
            FileRemoval.delete(jobFolder.resolve(KeptFiles.FOLDER));
        }
    }

    @Override
    public void gatherKept(Path otherFolder) throws IOException {
        if (!otherFolder.equals(jobFolder)) {
            KeptTransfer.link(jobFolder, otherFolder);
        }
    }

    /** A network file system asks its server again only when something is opened. */
    private static void refresh(Path path) {
        try {
            if (Files.isRegularFile(path, NOFOLLOW_LINKS) || Files.isDirectory(path, NOFOLLOW_LINKS)) {
                FileChannel.open(path).close();
            }
        } catch (IOException unreadable) {
            // The cached attributes will have to do.
        }
    }

    private Path path(String name) {
        return jobFolder.getFileSystem().getPath(name);
    }
}
