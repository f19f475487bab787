package vmpi.output;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Locale;
import vmpi.mca.ConfigurationException;

/**
 * What the user has been shown of one stream of a rank. The pieces before the <em>binding</em> position belong to the
 * current execution, and every process must repeat them. The others are <em>old</em>: an execution that has been given up
 * printed them, and they stand only if they are printed again.
 *
 * <p>{@code output/streams.shown} has 128 bytes for each stream, standard output and then error of each rank.
 * Little-endian; a position is its pieces, lines and digest.
 *
 * <pre>
 *  0-7    format version; 0 if nothing is known
 *  8-31   the end
 * 32-55   how far it has surely been written; the rest was about to be
 * 56-79   the binding position
 * 80-87   1 if the binding position is to move back to the checkpoint that the rank jumps to
 * 88-95   how many of the pieces are {@link FormatOneLines}
 * </pre>
 */
final class ShownLines {
    private static final String FILE = CurrentOutputStore.name("streams");
    private static final int FORMAT = 2;
    private static final int BYTES = 128;
    private static final byte[] NO_PREFIX = {};

    final int rank;
    final FormatOneLines formatOne;
    final LineStyle style;

    private final CurrentOutputStore records;
    private final long slot;
    private final byte[] tag;
    private final PieceList pieces;
    private Position end = Position.START;
    private Position written = Position.START;
    private Position binding = Position.START;
    private boolean awaitsJump;
    private long formatOnePieces;
    private long forcedPieces;
    private boolean changed = true;

    ShownLines(CurrentOutputStore records, int rank, Console.Channel channel, LineStyle style) {
        this.style = style;
        String stream = channel.name().toLowerCase(Locale.ROOT);
        this.records = records;
        this.rank = rank;
        this.slot = slot(rank, channel);
        this.tag = style.prefix(rank, stream);
        this.pieces = new PieceList(records, "rank-" + rank + "-" + stream);
        this.formatOne = new FormatOneLines(records, "rank-" + rank + "/" + stream + ".shown");
        load();
    }

    /** Whether an earlier run had this many ranks, or more. */
    static boolean exists(CurrentOutputStore records, int rank) {
        return records.read(FILE, slot(rank, Console.Channel.STDOUT), new byte[1]) > 0;
    }

    /** What comes before a piece that is {@link Piece#TAGGED}, with some time in place of its own. */
    byte[] tag() {
        return tag;
    }

    /** What comes before a line that is shown now, which may be nothing. */
    byte[] prefixNow() {
        return style.hasPrefix() ? style.stamp(tag) : NO_PREFIX;
    }

    Position end() {
        return end;
    }

    Position written() {
        return written;
    }

    Position binding() {
        return binding;
    }

    boolean hasOld() {
        return binding.isBefore(end);
    }

    boolean awaitsJump() {
        return awaitsJump;
    }

    boolean isFormatOne(long index) {
        return index < formatOnePieces;
    }

    Piece get(long index) {
        return isFormatOne(index) ? formatOne.piece(index) : pieces.get(index);
    }

    Piece last() {
        return end.pieces() == 0 ? Piece.UNKNOWN : get(end.pieces() - 1);
    }

    /** Whether the pieces before this position are still those that it was taken after. */
    boolean leadsTo(Position position) {
        Position at = end;
        while (position.isBefore(at)) {
            at = at.before(get(at.pieces() - 1));
        }
        return at.equals(position);
    }

    void append(Piece piece) {
        pieces.set(end.pieces(), piece);
        boolean binds = !hasOld();
        end = end.after(piece);
        binding = binds ? end : binding;
        changed = true;
    }

    /** The piece has moved in its file. */
    void replace(long index, Piece piece) {
        pieces.set(index, piece);
        changed = true;
    }

    void bind(Position position) {
        binding = position;
        changed = true;
    }

    void setAwaitsJump(boolean awaits) {
        changed |= awaits != awaitsJump;
        awaitsJump = awaits;
    }

    void setWritten() {
        written = end;
        changed = true;
    }

    /** What lies behind this position counts as never shown. */
    void cutTo(Position position) {
        end = position;
        written = position;
        binding = position.isBefore(binding) ? position : binding;
        formatOnePieces = Math.min(formatOnePieces, position.pieces());
        forcedPieces = Math.min(forcedPieces, position.pieces());
        changed = true;
    }

    /** Format 1 forgot its lines at a restart of the whole job, so one of its checkpoints may lie beyond them. */
    void extendFormatOne(Position position) {
        if (end.pieces() == formatOne.end().pieces() && end.isBefore(position)) {
            adoptFormatOne(position);
        }
    }

    /** Forgets most pieces in this range, and returns where to go on next time. */
    long trim(long from, long to) {
        return pieces.trim(from, to);
    }

    void save() {
        if (changed) {
            pieces.flush();
            byte[] bytes = new byte[BYTES];
            LongBuffer out = words(bytes).put(FORMAT);
            end.write(out);
            written.write(out);
            binding.write(out);
            out.put(awaitsJump ? 1 : 0).put(formatOnePieces);
            records.write(FILE, slot, bytes, BYTES);
            changed = false;
        }
    }

    boolean isForced() {
        return forcedPieces == end.pieces();
    }

    void force() {
        save();
        pieces.force(forcedPieces, end.pieces());
        records.force(FILE);
        forcedPieces = end.pieces();
    }

    private void load() {
        byte[] bytes = new byte[BYTES];
        records.read(FILE, slot, bytes);
        LongBuffer in = words(bytes);
        long format = in.get();
        if (format == FORMAT) {
            end = Position.read(in);
            written = Position.read(in);
            binding = Position.read(in);
            awaitsJump = in.get() != 0;
            formatOnePieces = in.get();
        } else if (format == 0) {
            adoptFormatOne(formatOne.end());
        } else {
            throw new ConfigurationException(FILE + " in the job's folder has format " + format
                    + ", and this vmpi reads formats up to " + FORMAT + ". Resume the job with the vmpi that ran it.");
        }
    }

    private void adoptFormatOne(Position formatOneEnd) {
        formatOnePieces = formatOneEnd.pieces();
        binding = formatOneEnd;
        cutTo(formatOneEnd);
    }

    private static long slot(int rank, Console.Channel channel) {
        return (2L * rank + (channel == Console.Channel.STDOUT ? 0 : 1)) * BYTES;
    }

    private static LongBuffer words(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer();
    }
}
