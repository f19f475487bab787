package vmpi.output;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.agrona.CloseHelper;

/** The {@link OutputStore} in a protected job's folder. */
public final class FolderOutputStore implements OutputStore, AutoCloseable {
    private static final int MOST_OPEN = 256;

    private final Path folder;

    /** The open files, least recently used first. */
    private final Map<String, FileChannel> open = new LinkedHashMap<>(MOST_OPEN, 0.75f, true);

    public FolderOutputStore(Path folder) {
        this.folder = folder;
    }

    @Override
    public int read(String name, long position, byte[] into, int length) throws IOException {
        return exists(name) ? ChannelFile.read(channel(name), position, into, length) : 0;
    }

    @Override
    public void write(String name, long position, byte[] bytes, int length) throws IOException {
        FileChannel channel = channel(name);
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length); rest.hasRemaining(); ) {
            channel.write(rest, position + rest.position());
        }
    }

    @Override
    public void delete(String name) throws IOException {
        CloseHelper.quietClose(open.remove(name));
        Files.deleteIfExists(folder.resolve(name));
    }

    @Override
    public void force(String name) throws IOException {
        if (exists(name)) {
            channel(name).force(false);
        }
    }

    @Override
    public OutputFile reopen(String path) throws IOException {
        return ChannelFile.reopen(Path.of(path));
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(open.values());
        open.clear();
    }

    private boolean exists(String name) {
        return open.containsKey(name) || Files.exists(folder.resolve(name));
    }

    private FileChannel channel(String name) throws IOException {
        FileChannel channel = open.get(name);
        if (channel == null) {
            if (open.size() == MOST_OPEN) {
                CloseHelper.quietClose(open.remove(open.keySet().iterator().next()));
            }
            Path path = folder.resolve(name);
            Files.createDirectories(path.getParent());
            channel = new RandomAccessFile(path.toFile(), "rw").getChannel();
            open.put(name, channel);
        }
        return channel;
    }
}
