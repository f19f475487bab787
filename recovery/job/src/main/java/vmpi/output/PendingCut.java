package vmpi.output;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * A cut of an output file that has been decided on: the file is to end at {@code start}, and then to get back the text
 * that stays, which waits in {@link #KEPT}. If {@code mpirun} is killed meanwhile, the resumed job carries it on.
 *
 * <p>{@code output/cut.shown} has little-endian 64-bit words: the format version, the six numbers below, the number
 * of ranks, and for each
 * rank the position at which its standard output is to end.
 *
 * @param checksum the CRC-32C of the file from {@code start} to {@code oldSize}, before the cut
 * @param keptFrom the text that stays is back in the file up to here, and the rest belongs at {@code start}
 */
record PendingCut(
        int target, long start, long oldSize, long checksum, long keptFrom, long keptBytes, List<Position> ends) {
    static final String KEPT = CurrentOutputStore.name("kept");
    static final int CHUNK_BYTES = 1 << 16;

    private static final String FILE = CurrentOutputStore.name("cut");
    /** A value that no CRC-32C can have. */
    private static final long BEGUN = -1;

    private static final int FORMAT = 2;
    private static final int HEAD_WORDS = 8;

    static Optional<PendingCut> find(CurrentOutputStore records, int ranks) {
        byte[] bytes = new byte[(HEAD_WORDS + ranks * Position.LONGS) * Long.BYTES];
        int length = records.read(FILE, 0, bytes);
        LongBuffer in = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer();
        long count = in.get(HEAD_WORDS - 1);
        if (in.get() != FORMAT || length != (HEAD_WORDS + count * Position.LONGS) * Long.BYTES) {
            return Optional.empty();
        }
        LongBuffer rest = in.duplicate().position(HEAD_WORDS);
        List<Position> ends =
                Stream.generate(() -> Position.read(rest)).limit(count).toList();
        return Optional.of(new PendingCut((int) in.get(), in.get(), in.get(), in.get(), in.get(), in.get(), ends));
    }

    static long checksum(OutputFile file, long from, long to) throws IOException {
        CRC32C crc = new CRC32C();
        byte[] chunk = new byte[CHUNK_BYTES];
        for (long at = from; at < to; at += CHUNK_BYTES) {
            crc.update(chunk, 0, file.read(at, chunk, (int) Math.min(CHUNK_BYTES, to - at)));
        }
        return crc.getValue();
    }

    static void discard(CurrentOutputStore records) {
        records.delete(FILE);
        records.delete(KEPT);
    }

    void save(OutputStore store) throws IOException {
        byte[] bytes = new byte[(HEAD_WORDS + ends.size() * Position.LONGS) * Long.BYTES];
        LongBuffer out = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer();
        out.put(new long[] {FORMAT, target, start, oldSize, checksum, keptFrom, keptBytes, ends.size()});
        ends.forEach(end -> end.write(out));
        store.force(KEPT);
        store.write(FILE, 0, bytes, bytes.length);
        store.force(FILE);
    }

    boolean hasBegun(OutputFile file) throws IOException {
        return file.size() < oldSize || checksum(file, start, oldSize) != checksum;
    }

    /** Once the file has been truncated: appends what it lacks of the text that stays, and corrects the record. */
    void complete(OutputFile file, CurrentOutputStore records, List<ShownLines> streams) throws IOException {
        byte[] kept = new byte[CHUNK_BYTES];
        byte[] present = new byte[CHUNK_BYTES];
        boolean lacking = false;
        for (long at = keptFrom; at < keptBytes; at += CHUNK_BYTES) {
            int length = records.store().read(KEPT, at, kept, (int) Math.min(CHUNK_BYTES, keptBytes - at));
            int found = lacking ? 0 : file.read(start + at - keptFrom, present, length);
            int first = Arrays.mismatch(kept, 0, length, present, 0, found);
            lacking = first >= 0;
            if (lacking && first < found) {
                first = goOnBehindForeignText(file, records, kept, at, first);
            }
            while (lacking && first < length) {
                first += file.write(kept, first, length - first);
            }
        }
        file.force();
        for (int rank = 0; rank < ends.size(); rank++) {
            streams.get(rank).cutTo(ends.get(rank));
            streams.get(rank).save();
        }
        discard(records);
    }

    /**
     * Handles text that somebody appended after the file was truncated. Records that the rest now belongs at the file's
     * end, so that it is not appended twice after another kill. Returns where in the chunk the rest begins.
     */
    private int goOnBehindForeignText(
            OutputFile file, CurrentOutputStore records, byte[] chunk, long chunkAt, int difference)
            throws IOException {
        // The appended text may begin with the same bytes as the line that belongs there.
        int line = difference;
        while (line > 0 && chunk[line - 1] != '\n') {
            line--;
        }
        new PendingCut(target, file.size(), oldSize, BEGUN, chunkAt + line, keptBytes, ends).save(records.store());
        return line;
    }
}
