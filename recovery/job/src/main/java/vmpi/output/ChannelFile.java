package vmpi.output;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** An output file on the file system. A shell opens it for writing only, so reading takes a channel of its own. */
final class ChannelFile implements OutputFile {
    private final FileChannel writer;
    private final Path readAt;
    private final String path;
    private @Nullable FileChannel reader;

    ChannelFile(FileChannel writer, Path readAt, String path) {
        this.writer = writer;
        this.readAt = readAt;
        this.path = path;
    }

    static ChannelFile reopen(Path path) throws IOException {
        if (!Files.isRegularFile(path)) {
            throw new NoSuchFileException(path.toString());
        }
        return new ChannelFile(FileChannel.open(path, StandardOpenOption.APPEND), path, path.toString());
    }

    static int read(FileChannel channel, long position, byte[] into, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(into, 0, length);
        for (int count = 0; count >= 0 && buffer.hasRemaining(); ) {
            count = channel.read(buffer, position + buffer.position());
        }
        return buffer.position();
    }

    @Override
    public int write(byte[] bytes, int offset, int length) throws IOException {
        return writer.write(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public long position() throws IOException {
        return writer.position();
    }

    @Override
    public long size() throws IOException {
        return writer.size();
    }

    @Override
    public int read(long position, byte[] into, int length) throws IOException {
        if (reader == null) {
            reader = FileChannel.open(readAt);
        }
        return read(reader, position, into, length);
    }

    @Override
    public void truncate(long size) throws IOException {
        writer.truncate(size);
    }

    @Override
    public void force() throws IOException {
        writer.force(false);
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(reader, writer);
    }
}
