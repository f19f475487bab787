package vmpi.output;

import java.nio.LongBuffer;

/** A place in one stream of a rank: after so many pieces, which end so many lines and have this digest. */
record Position(long pieces, long lines, long digest) {
    static final Position START = new Position(0, 0, 0);
    static final int LONGS = 3;

    private static final long MIX = 0x9E3779B97F4A7C15L;

    static Position read(LongBuffer in) {
        return new Position(in.get(), in.get(), in.get());
    }

    void write(LongBuffer out) {
        out.put(pieces).put(lines).put(digest);
    }

    Position after(Piece next) {
        return new Position(pieces + 1, lines + linesIn(next), digest + weight(next, pieces));
    }

    Position before(Piece last) {
        return new Position(pieces - 1, lines - linesIn(last), digest - weight(last, pieces - 1));
    }

    boolean isBefore(Position other) {
        return pieces < other.pieces;
    }

    private static int linesIn(Piece piece) {
        return piece.is(Piece.ENDS_LINE) ? 1 : 0;
    }

    private static long weight(Piece piece, long index) {
        return Long.rotateLeft(piece.fingerprint() * MIX, 29) * (2 * index + 1);
    }
}
