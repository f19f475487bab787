package vmpi.vprotocol.undo;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import vmpi.memory.FileRemoval;
import vmpi.memory.UninterruptibleFiles;

/**
 * What undos have destroyed on this host, in {@code redo/NUMBER}: a version byte, the {@link UndoTarget}s that reverse the
 * undo, and the bytes of their patches.
 */
final class RedoFiles {
    static final String FOLDER = "redo";

    private static final int FORMAT = 1;

    private final Path folder;
    private final KeptFiles keptFiles;

    RedoFiles(Path jobFolder, KeptFiles keptFiles) {
        this.folder = jobFolder.resolve(FOLDER);
        this.keptFiles = keptFiles;
    }

    static boolean existIn(Path jobFolder) {
        return Files.exists(jobFolder.resolve(FOLDER));
    }

    boolean has(long undo) {
        return Files.exists(fileOf(undo));
    }

    /** Returns false if that would take more than half of the free disk. */
    boolean write(long undo, List<UndoTarget> targets) throws IOException {
        Path unfinished = Files.createDirectories(folder).resolve(undo + ".new");
        List<UndoTarget> reversed = new ArrayList<>();
        for (UndoTarget target : targets) {
            reversed.add(reverse(target, FOLDER + "-" + undo + "-" + reversed.size()));
        }
        if (UndoTarget.patchBytes(reversed) > Files.getFileStore(folder).getUsableSpace() / 2) {
            return false;
        }
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(unfinished)))) {
            out.writeByte(FORMAT);
            UndoTarget.writeAll(reversed, out);
            for (UndoTarget target : reversed) {
                copyPatches(target, out);
            }
        }
        Folders.commit(unfinished, fileOf(undo));
        return true;
    }

    /** None if nothing is kept for this undo. */
    List<UndoTarget> targets(long undo) throws IOException {
        if (!has(undo)) {
            return List.of();
        }
        try (DataInputStream in = open(undo)) {
            return UndoTarget.readAll(in);
        }
    }

    /** The stream is at the targets. */
    DataInputStream open(long undo) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(fileOf(undo))));
        if (in.read() != FORMAT) {
            in.close();
            throw new IOException(fileOf(undo) + " has an unknown format");
        }
        return in;
    }

    void removeAll() throws IOException {
        keptFiles.removeAllBut(FOLDER + "-", Set.of());
        FileRemoval.delete(folder);
    }

    private UndoTarget reverse(UndoTarget target, String linkName) throws IOException {
        Path path = folder.getFileSystem().getPath(target.path());
        PathState now = PathState.ofReal(path);
        UndoTarget.Limits limits = new UndoTarget.Limits(
                target.wanted().modifiedNs(), target.wanted().size());
        long surviving =
                target.replaces(now) ? 0 : Math.min(now.size(), target.wanted().size());
        KeptLink kept =
                target.replaces(now) && now.size() >= KeptFiles.SMALLEST ? keptFiles.link(path, now, linkName) : null;
        List<Ranges.Range> destroyed = new ArrayList<>();
        for (Ranges.Range patch : target.patches()) {
            if (patch.from() < surviving) {
                destroyed.add(new Ranges.Range(patch.from(), Math.min(patch.to(), surviving)));
            }
        }
        if (kept == null && surviving < now.size()) {
            destroyed.add(new Ranges.Range(surviving, now.size()));
        }
        return new UndoTarget(target.path(), now, kept, destroyed, surviving, limits);
    }

    private void copyPatches(UndoTarget target, OutputStream out) throws IOException {
        if (target.patches().isEmpty()) {
            return;
        }
        try (FileChannel file = FileChannel.open(folder.getFileSystem().getPath(target.path()))) {
            ByteBuffer buffer = ByteBuffer.allocate(64 << 10);
            for (Ranges.Range patch : target.patches()) {
                for (long at = patch.from(); at < patch.to(); at += buffer.limit()) {
                    UninterruptibleFiles.read(
                            file, buffer.clear().limit((int) Math.min(buffer.capacity(), patch.to() - at)), at);
                    out.write(buffer.array(), 0, buffer.limit());
                }
            }
        }
    }

    private Path fileOf(long undo) {
        return folder.resolve(Long.toString(undo));
    }
}
