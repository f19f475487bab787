package vmpi.vprotocol.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.CompletableFuture;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.memory.FileRemoval;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.Blob;

/** A blob as a plain file, which is written under another name. */
final class BlobFile implements Blob.Writer, Blob.Reader {
    /** After so many bytes the disk is set to work, so that it writes them while the next are being copied. */
    private static final int WRITE_BEHIND_BYTES = 32 << 20;

    private final Path path;
    private final FileChannel channel;
    private @Nullable Path finalPath;
    private long length;
    private long lengthWrittenBehind;
    private CompletableFuture<@Nullable IOException> behind = CompletableFuture.completedFuture(null);

    BlobFile(Path path, OpenOption... options) throws IOException {
        this.path = path;
        this.channel = UninterruptibleFiles.open(path, options);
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
            UninterruptibleFiles.write(channel, bytes, position);
            if (length - lengthWrittenBehind >= WRITE_BEHIND_BYTES && behind.isDone()) {
                awaitBehind();
                lengthWrittenBehind = length;
                behind = CompletableFuture.supplyAsync(this::forceSoFar, BlobFile::start);
            }
        } catch (IOException e) {
            throw Failures.ofWriting(path, e);
        }
    }

    private static void start(Runnable work) {
        new Thread(null, work, "vmpi-write-behind", 0, false).start();
    }

    private @Nullable IOException forceSoFar() {
        try {
            channel.force(false);
            return null;
        } catch (IOException e) {
            return e;
        }
    }

    /** The system reports a failed write to one force only, so none may be overlooked. */
    private void awaitBehind() throws IOException {
        IOException failure = behind.join();
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void commit() {
        try {
            awaitBehind();
            channel.force(true);
            Files.move(path, requireNonNull(finalPath), StandardCopyOption.ATOMIC_MOVE);
            UninterruptibleFiles.force(path.resolveSibling("."));
        } catch (IOException e) {
            throw Failures.ofWriting(path, e);
        }
    }

    @Override
    public long size() {
        try {
            return channel.size();
        } catch (IOException e) {
            throw Failures.ofReading(path, e);
        }
    }

    @Override
    public void read(long position, ByteBuffer bytes) {
        try {
            UninterruptibleFiles.read(channel, bytes, position);
        } catch (IOException e) {
            throw Failures.ofReading(path, e);
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(channel);
        if (finalPath != null) {
            FileRemoval.deleteQuietly(path);
        }
    }
}
