package vmpi.output;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** The {@link OutputStore} of a job that has no folder, or none yet. What does not fit is forgotten. */
public class MemoryOutputStore implements OutputStore {
    private static final byte[] NOTHING = {};

    private final Map<String, byte[]> files = new TreeMap<>();
    private long freeBytes;

    public MemoryOutputStore(long capacityBytes) {
        this.freeBytes = capacityBytes;
    }

    @Override
    public int read(String name, long position, byte[] into, int length) {
        byte[] file = files.getOrDefault(name, NOTHING);
        if (position >= file.length) {
            return 0;
        }
        int count = Math.min(length, file.length - (int) position);
        System.arraycopy(file, (int) position, into, 0, count);
        return count;
    }

    @Override
    public void write(String name, long position, byte[] bytes, int length) throws IOException {
        byte[] file = files.getOrDefault(name, NOTHING);
        long growth = position + length - file.length;
        if (growth > freeBytes) {
            return;
        }
        if (growth > 0) {
            freeBytes -= growth;
            file = Arrays.copyOf(file, (int) position + length);
            files.put(name, file);
        }
        System.arraycopy(bytes, 0, file, (int) position, length);
    }

    @Override
    public void delete(String name) throws IOException {
        freeBytes += files.getOrDefault(name, NOTHING).length;
        files.remove(name);
    }

    @Override
    public void force(String name) {}

    @Override
    public OutputFile reopen(String path) throws IOException {
        throw new NoSuchFileException(path);
    }

    void copyTo(CurrentOutputStore records) {
        files.forEach((name, bytes) -> records.write(name, 0, bytes, bytes.length));
    }
}
