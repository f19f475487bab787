package vmpi.vprotocol.capture.strand;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The strands in a checkpoint. Each is a {@link Strand#savedState saved state}, which is stored after its length. Big-endian:
 *
 * <pre>
 * -1, which no state begins with; format 1 has only the state of the saving strand, or nothing
 * the state of the saving strand
 * the number of other threads, and each one's id and state
 * the loop, keptUntil, and the states atRestore, atLoop and of the {@link Orphans}
 * </pre>
 *
 * @param loop the loop in which it was saved; {@link #NO_LOOP} if that is not known
 * @param keptUntil the end of the clock log when the program entered its first such loop
 * @param atRestore the saving strand as it was at {@code Checkpoint.restore}
 * @param atLoop the same as the program entered that first loop
 */
@SuppressWarnings("ArrayRecordComponent")
record SavedStrands(
        byte[] own,
        Map<Long, byte[]> threads,
        long loop,
        long keptUntil,
        byte[] atRestore,
        byte[] atLoop,
        byte[] orphans) {
    static final long NO_LOOP = 0;
    static final byte[] NO_STATE = {};
    private static final long MARK = -1;

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeLong(MARK);
            write(own, out);
            out.writeInt(threads.size());
            for (Map.Entry<Long, byte[]> thread : threads.entrySet()) {
                out.writeLong(thread.getKey());
                write(thread.getValue(), out);
            }
            out.writeLong(loop);
            out.writeLong(keptUntil);
            write(atRestore, out);
            write(atLoop, out);
            write(orphans, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static SavedStrands decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (bytes.length == 0 || in.readLong() != MARK) {
                return new SavedStrands(bytes, Map.of(), NO_LOOP, 0, NO_STATE, NO_STATE, NO_STATE);
            }
            byte[] own = read(in);
            Map<Long, byte[]> threads = new HashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                threads.put(in.readLong(), read(in));
            }
            return new SavedStrands(own, threads, in.readLong(), in.readLong(), read(in), read(in), read(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(byte[] state, DataOutputStream out) throws IOException {
        out.writeInt(state.length);
        out.write(state);
    }

    private static byte[] read(DataInputStream in) throws IOException {
        return in.readNBytes(in.readInt());
    }
}
