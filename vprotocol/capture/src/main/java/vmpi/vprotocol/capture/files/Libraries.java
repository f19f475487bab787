package vmpi.vprotocol.capture.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;

/**
 * Native libraries that the program unpacks, loads and deletes, as JNA does. The system's loader bypasses the hooks, so
 * a replay must really write such a library again, and delete it again. Any thread may call it.
 */
final class Libraries {
    private static final int ELF_MAGIC = 0x7F454C46;

    /** The files and folders that the replay has recreated, each folder before its contents. */
    private final List<Path> revived = new ArrayList<>();

    /** Returns a channel for all the file's writes, if {@code start} begins a library that is missing; otherwise null. */
    synchronized @Nullable FileChannel revive(Path path, ByteBuffer start) throws IOException {
        if (start.remaining() < Integer.BYTES
                || start.duplicate().getInt() != ELF_MAGIC
                || Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return null;
        }
        makeFolder(path.getParent());
        revived.add(path);
        return UninterruptibleFiles.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    /** The program has deleted something, though perhaps only in a replay. */
    synchronized void deleted(Path path) {
        if (!revived.isEmpty() && revived.remove(path)) {
            path.toFile().delete();
        }
    }

    /** Leaves the files as an earlier process left them. */
    synchronized void deleteAll() {
        while (!revived.isEmpty()) {
            deleted(revived.get(revived.size() - 1));
        }
    }

    private void makeFolder(@Nullable Path folder) throws IOException {
        if (folder != null && !Files.isDirectory(folder)) {
            makeFolder(folder.getParent());
            revived.add(Files.createDirectory(folder));
        }
    }
}
