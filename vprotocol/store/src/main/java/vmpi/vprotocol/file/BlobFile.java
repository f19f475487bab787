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
    private final Overwriter writer;
    private @Nullable Path finalPath;
    private long length;
    private long lengthWrittenBehind;
    private final WriteBehind behind = new WriteBehind();

    private @Nullable UnforcedBlobs unforced;
    private boolean forcesLater;

    /** Whether {@link #unforced} has taken over the channel. */
    private boolean handedOver;

    BlobFile(Path path, OpenOption... options) throws IOException {
        this.path = path;
        this.channel = UninterruptibleFiles.open(path, options);
        this.writer = new Overwriter(channel);
    }

    BlobFile becoming(Path finalPath, UnforcedBlobs unforced) {
        this.unforced = unforced;
        this.finalPath = finalPath;
        return this;
    }

    @Override
    public void write(ByteBuffer bytes) {
        try {
            long position = length;
            length += bytes.remaining();
            writer.write(bytes, position);
            if (!forcesLater && length - lengthWrittenBehind >= WRITE_BEHIND_BYTES && behind.isIdle()) {
                behind.await();
                lengthWrittenBehind = length;
                behind.add(() -> channel.force(false));
                behind.start();
            }
        } catch (IOException e) {
            throw Failures.ofWriting(path, e);
        }
    }

    @Override
    public void forceLater() {
        forcesLater = true;
    }

    @Override
    public void commit() {
        try {
            channel.truncate(length);
            if (!forcesLater) {
                behind.await();
                channel.force(true);
            }
            Files.move(path, requireNonNull(finalPath), StandardCopyOption.ATOMIC_MOVE);
            if (forcesLater) {
                handedOver = true;
                requireNonNull(unforced).add(finalPath, this::forceAndClose);
            } else {
                forceName();
            }
        } catch (IOException e) {
            throw Failures.ofWriting(path, e);
        }
    }

    private void forceAndClose() throws IOException {
        try (channel) {
            channel.force(true);
        }
        forceName();
    }

    private void forceName() throws IOException {
        UninterruptibleFiles.force(path.resolveSibling("."));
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
        if (handedOver) {
            return;
        }
        CloseHelper.quietClose(channel);
        if (finalPath != null) {
            FileRemoval.deleteQuietly(path);
        }
    }
}
