package vmpi.output;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * A process's place in its rank's two streams, which a checkpoint holds as 64-bit words.
 *
 * <pre>
 * the format version, the digest of the set-up, and for standard output and then error:
 *   the position (3 words), the progress through lines of format 1 (3), the number of unread bytes, those bytes
 * if it is not 0, the place in the rank's own file of standard output
 * </pre>
 *
 * In format 1 it has eight words and no version: for each stream the line, and the progress.
 *
 * @param setUp sums up what the set-up printed on standard output; {@link #UNKNOWN} in format 1
 */
record Mark(long setUp, Stream out, Stream err, long inFile) {
    static final long UNKNOWN = Long.MIN_VALUE;

    static final Mark START = new Mark(UNKNOWN, Stream.START, Stream.START, 0);

    private static final int FORMAT = 2;
    private static final int FORMAT_ONE_WORDS = 8;
    private static final int STREAM_WORDS = Position.LONGS + 4;

    @SuppressWarnings("ArrayRecordComponent")
    record Stream(Position position, FormatOneLines.Progress progress, byte[] unread) {
        static final Stream START = new Stream(Position.START, FormatOneLines.Progress.START, new byte[0]);
    }

    static Mark decode(long[] words, ShownLines out, ShownLines err) {
        LongBuffer in = LongBuffer.wrap(words);
        if (words.length == FORMAT_ONE_WORDS) {
            return new Mark(UNKNOWN, readFormatOne(in, out), readFormatOne(in, err), 0);
        }
        return new Mark(in.position(1).get(), read(in), read(in), in.hasRemaining() ? in.get() : 0);
    }

    long[] encode() {
        long[] words = new long
                [2
                        + 2 * STREAM_WORDS
                        + wordsFor(out.unread.length)
                        + wordsFor(err.unread.length)
                        + (inFile == 0 ? 0 : 1)];
        LongBuffer into = LongBuffer.wrap(words).put(FORMAT).put(setUp);
        write(out, into);
        write(err, into);
        if (inFile != 0) {
            into.put(inFile);
        }
        return words;
    }

    private static void write(Stream stream, LongBuffer into) {
        FormatOneLines.Progress progress = stream.progress;
        stream.position.write(into);
        into.put(progress.column()).put(progress.lineHash()).put(progress.sum()).put(stream.unread.length);
        into.put(ByteBuffer.wrap(Arrays.copyOf(stream.unread, wordsFor(stream.unread.length) * Long.BYTES))
                .asLongBuffer());
    }

    private static Stream read(LongBuffer in) {
        Position position = Position.read(in);
        FormatOneLines.Progress progress = readProgress(in);
        int length = (int) in.get();
        byte[] padded = new byte[wordsFor(length) * Long.BYTES];
        for (ByteBuffer into = ByteBuffer.wrap(padded); into.hasRemaining(); ) {
            into.putLong(in.get());
        }
        return new Stream(position, progress, Arrays.copyOf(padded, length));
    }

    private static Stream readFormatOne(LongBuffer in, ShownLines shown) {
        long line = in.get();
        FormatOneLines.Progress progress = readProgress(in);
        Position position = shown.formatOne.locate(line, progress.column());
        shown.extendFormatOne(position);
        return new Stream(position, progress, new byte[0]);
    }

    private static FormatOneLines.Progress readProgress(LongBuffer in) {
        return new FormatOneLines.Progress(in.get(), (int) in.get(), in.get());
    }

    private static int wordsFor(int bytes) {
        return (bytes + Long.BYTES - 1) / Long.BYTES;
    }
}
