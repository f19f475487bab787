package vmpi.vprotocol.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;
import vmpi.memory.SteadyFiles;
import vmpi.vprotocol.store.Blob;

/** A blob as a plain file, which is written under another name. */
final class BlobFile implements Blob.Writer, Blob.Reader {
    private final Path path;
    private final FileChannel channel;
    private @Nullable Path finalPath;
    private long length;

    BlobFile(Path path, OpenOption... options) throws IOException {
        this.path = path;
        this.channel = SteadyFiles.open(path, options);
    }

    BlobFile becoming(Path finalPath) {
        this.finalPath = finalPath;
        return this;
    }

    @Override
    public void write(ByteBuffer bytes) {
        try {
            long position = length;
            length += bytes.remaining();
            SteadyFiles.write(channel, bytes, position);
        } catch (IOException e) {
            throw FileDisk.noRoom(path, e);
        }
    }

    @Override
    public void commit() {
        try {
            channel.force(true);
            Files.move(path, requireNonNull(finalPath), StandardCopyOption.ATOMIC_MOVE);
            SteadyFiles.force(path.resolveSibling("."));
        } catch (IOException e) {
            throw FileDisk.noRoom(path, e);
        }
    }

    @Override
    public long size() {
        return path.toFile().length();
    }

    @Override
    public void read(long position, ByteBuffer bytes) {
        try {
            SteadyFiles.read(channel, bytes, position);
        } catch (IOException e) {
            throw FileDisk.unreadable(path, e);
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(channel);
        if (finalPath != null) {
            IoUtil.delete(path.toFile(), true);
        }
    }
}
