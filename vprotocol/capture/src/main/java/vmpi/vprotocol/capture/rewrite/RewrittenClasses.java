package vmpi.vprotocol.capture.rewrite;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's classes as earlier ranks have rewritten them, which saves a fifth of a start. {@code mpirun} names one file for each
 * JDK and jar. A file that is missing, damaged or of another version counts as empty.
 *
 * <p>It has the version and a count, then for each class a key, a length and the bytes, and last the CRC-32 of all that.
 */
public final class RewrittenClasses {
    /** Stands for a class that needs no change. */
    public static final byte[] UNCHANGED = {};

    private static final int FORMAT = 1;

    /** Options and other agents may change what there is to rewrite. Past this many classes the file stays as it is. */
    private static final int MOST_CLASSES = 256;

    private final @Nullable File file;
    private final Map<String, byte[]> classes = new ConcurrentHashMap<>();
    private final int loaded;

    /** With no path, nothing is kept. */
    public RewrittenClasses(@Nullable String path) {
        this.file = path == null ? null : new File(path);
        if (file != null) {
            load(file);
        }
        this.loaded = classes.size();
    }

    /** {@code rules} tells apart all rewriters that may make different things of the same bytes. */
    public static String key(String name, int rules, byte[] original) {
        return name + " " + rules + " " + original.length + " " + checksum(original, original.length);
    }

    public byte @Nullable [] get(String key) {
        return classes.get(key);
    }

    public void put(String key, byte[] rewritten) {
        classes.put(key, rewritten);
    }

    /** Comes once the start is over. Ranks that start together each replace the file as a whole. */
    public void saveAndClear() {
        Map<String, byte[]> all = new HashMap<>(classes);
        classes.clear();
        if (file == null || all.size() == loaded || all.size() > MOST_CLASSES) {
            return;
        }
        File unfinished = new File(file + "." + ProcessHandle.current().pid() + "." + System.nanoTime());
        try (OutputStream out = new FileOutputStream(unfinished)) {
            out.write(encode(all));
            unfinished.renameTo(file);
        } catch (IOException e) {
            // The folder is read-only or full, and each start does the work itself.
        }
        unfinished.delete();
    }

    private static byte[] encode(Map<String, byte[]> all) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(FORMAT);
        out.writeInt(all.size());
        for (Map.Entry<String, byte[]> entry : all.entrySet()) {
            out.writeUTF(entry.getKey());
            out.writeInt(entry.getValue().length);
            out.write(entry.getValue());
        }
        out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    private void load(File from) {
        try (InputStream stream = new FileInputStream(from)) {
            byte[] bytes = stream.readAllBytes();
            int end = bytes.length - Integer.BYTES;
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
            if (in.readInt() == FORMAT && ByteBuffer.wrap(bytes).getInt(end) == checksum(bytes, end)) {
                for (int left = in.readInt(); left > 0; left--) {
                    classes.put(in.readUTF(), in.readNBytes(in.readInt()));
                }
            }
        } catch (IOException e) {
            // This start makes the file.
        }
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
