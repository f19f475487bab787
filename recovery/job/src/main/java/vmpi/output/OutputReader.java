package vmpi.output;

import java.io.IOException;
import java.util.Arrays;

/** Reads an output file back, to see whether pieces are still where they were written. */
final class OutputReader {
    private static final int WINDOW_BYTES = 1 << 17;

    private final OutputFile file;
    private final byte[] window = new byte[WINDOW_BYTES];
    private long windowStart;
    private int windowLength;

    OutputReader(OutputFile file) {
        this.file = file;
    }

    /** The offset of a piece's tag, or else of its text. */
    static long start(ShownLines author, Piece piece) {
        return piece.offset() - (piece.is(Piece.TAGGED) ? author.tag().length : 0);
    }

    boolean holds(ShownLines author, Piece piece) throws IOException {
        long start = start(author, piece);
        int tag = (int) (piece.offset() - start);
        int time = Math.min(tag, author.style.timeBytes());
        int at = load(start, tag + piece.length());
        return at >= 0
                && piece.length() > 0
                && Arrays.equals(window, at + time, at + tag, author.tag(), time, tag)
                && Piece.fingerprint(window, at + tag, piece.length()) == piece.fingerprint();
    }

    boolean hasNewline(long from, long to) throws IOException {
        int at = load(from, (int) (to - from));
        for (int i = at; at >= 0 && i < at + to - from; i++) {
            if (window[i] == '\n') {
                return true;
            }
        }
        return false;
    }

    /** Returns where these bytes are in the window; -1 if the file ends before. */
    private int load(long position, int length) throws IOException {
        if (position < windowStart || position + length > windowStart + windowLength) {
            windowStart = position;
            windowLength = file.read(position, window, WINDOW_BYTES);
        }
        return position + length > windowStart + windowLength ? -1 : (int) (position - windowStart);
    }
}
