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
 * <p>{@code output/cut.shown} has little-endian 64-bit words: the format version, the five numbers below, the number
 * of ranks, and for each
 * rank the position at which its standard output is to end.
 *
 * @param checksum the CRC-32C of the file from {@code start} to {@code oldSize}, before the cut
 */
record PendingCut(int target, long start, long oldSize, long checksum, long keptBytes, List<Position> ends) {
    static final String KEPT = Records.name("kept");
    static final int CHUNK_BYTES = 1 << 16;

    private static final String FILE = Records.name("cut");
    private static final int FORMAT = 2;
    private static final int HEAD_WORDS = 7;

    static Optional<PendingCut> find(Records records, int ranks) {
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
        return Optional.of(new PendingCut((int) in.get(), in.get(), in.get(), in.get(), in.get(), ends));
    }

    static long checksum(OutputFile file, long from, long to) throws IOException {
        CRC32C crc = new CRC32C();
        byte[] chunk = new byte[CHUNK_BYTES];
        for (long at = from; at < to; at += CHUNK_BYTES) {
            crc.update(chunk, 0, file.read(at, chunk, (int) Math.min(CHUNK_BYTES, to - at)));
        }
        return crc.getValue();
    }

    static void discard(Records records) {
        records.delete(FILE);
        records.delete(KEPT);
    }

    void save(Shelf shelf) throws IOException {
        byte[] bytes = new byte[(HEAD_WORDS + ends.size() * Position.LONGS) * Long.BYTES];
        LongBuffer out = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer();
        out.put(new long[] {FORMAT, target, start, oldSize, checksum, keptBytes, ends.size()});
        ends.forEach(end -> end.write(out));
        shelf.force(KEPT);
        shelf.write(FILE, 0, bytes, bytes.length);
        shelf.force(FILE);
    }

    boolean hasBegun(OutputFile file) throws IOException {
        return file.size() < oldSize || checksum(file, start, oldSize) != checksum;
    }

    /** Once the file has been truncated: appends what it lacks of the text that stays, and corrects the record. */
    void complete(OutputFile file, Records records, List<ShownLines> streams) throws IOException {
        byte[] kept = new byte[CHUNK_BYTES];
        byte[] present = new byte[CHUNK_BYTES];
        boolean lacking = false;
        for (long at = 0; at < keptBytes; at += CHUNK_BYTES) {
            int length = records.shelf().read(KEPT, at, kept, (int) Math.min(CHUNK_BYTES, keptBytes - at));
            int found = lacking ? 0 : file.read(start + at, present, length);
            int first = Arrays.mismatch(kept, 0, length, present, 0, found);
            lacking = first >= 0;
            // Another's text, which has been appended meanwhile, may begin as the line does that belongs there.
            for (boolean foreign = first < found; foreign && first > 0 && kept[first - 1] != '\n'; ) {
                first--;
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
}
