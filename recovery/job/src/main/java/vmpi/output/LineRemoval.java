package vmpi.output;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Removes the ranks' last lines from a file, after checking that the bytes really are those lines. Everything else
 * after the first removed line moves up: lines that stay, standard error, and whatever was written between two runs.
 */
final class LineRemoval {
    private final CurrentOutputStore records;
    private final List<ShownLines> streams;
    private final int target;
    private final OutputFile file;
    private final OutputReader reader;
    private final List<Position> ends = new ArrayList<>();
    private final byte[] chunk = new byte[PendingCut.CHUNK_BYTES];
    private long start = Long.MAX_VALUE;
    private long keptBytes;

    private interface Visitor {
        /** Returns whether to go on. {@code removed} counts the bytes that go before this piece. */
        boolean visit(Cursor cursor, long removed) throws IOException;
    }

    /** Plans to take out, for each rank, the pieces from the given position on, as far back as they are in this file. */
    LineRemoval(
            CurrentOutputStore records, List<ShownLines> streams, List<Position> from, int target, OutputFile file) {
        this.records = records;
        this.streams = streams;
        this.target = target;
        this.file = file;
        this.reader = new OutputReader(file);
        for (ShownLines stream : streams) {
            Position end = stream.end();
            while (from.get(stream.rank).isBefore(end)
                    && stream.get(end.pieces() - 1).target() == target) {
                Piece last = stream.get(end.pieces() - 1);
                start = Math.min(start, OutputReader.start(stream, last));
                end = end.before(last);
            }
            ends.add(end);
        }
    }

    long start() {
        return start;
    }

    /** Sets aside the text that stays, and returns the cut. Throws if the lines are not there, or there is no room. */
    PendingCut prepare() throws IOException {
        long size = file.size();
        PendingCut.discard(records);
        long[] copied = {start};
        boolean found = start < size
                && forEachPiece(size, (cursor, removed) -> {
                    if (!cursor.goes()) {
                        return true;
                    }
                    keep(copied[0], cursor.start());
                    copied[0] = cursor.end;
                    return reader.holds(cursor.stream, cursor.piece);
                });
        if (!found) {
            throw new IOException(file.path() + " has been changed");
        }
        keep(copied[0], size);
        PendingCut cut =
                new PendingCut(target, start, size, PendingCut.checksum(file, start, size), 0, keptBytes, ends);
        cut.save(records.store());
        return cut;
    }

    /**
     * Records the new offsets of the pieces that stay. If the cut then fails, they can only be withdrawn by a notice.
     */
    void moveKeptPieces(long size) throws IOException {
        forEachPiece(size, (cursor, removed) -> {
            if (!cursor.goes()) {
                cursor.stream.replace(cursor.index, cursor.piece.movedBack(removed));
            }
            return true;
        });
        streams.forEach(ShownLines::save);
    }

    private void keep(long from, long to) throws IOException {
        for (long at = from; at < to; at += chunk.length) {
            int length = file.read(at, chunk, (int) Math.min(chunk.length, to - at));
            records.store().write(PendingCut.KEPT, keptBytes, chunk, length);
            keptBytes += length;
        }
    }

    /** Visits all ranks' pieces behind the start, in the file's order. Returns false if the visitor did. */
    private boolean forEachPiece(long size, Visitor visitor) throws IOException {
        PriorityQueue<Cursor> cursors = new PriorityQueue<>(Comparator.comparingLong(Cursor::start));
        streams.stream().map(Cursor::new).filter(Cursor::advance).forEach(cursors::add);
        long removed = 0;
        for (Cursor cursor; (cursor = cursors.poll()) != null; ) {
            cursor.end = cursor.piece.end() + (hasAddedNewline(cursor, size) ? 1 : 0);
            if (!visitor.visit(cursor, removed)) {
                return false;
            }
            removed += cursor.goes() ? cursor.end - cursor.start() : 0;
            if (cursor.advance()) {
                cursors.add(cursor);
            }
        }
        return true;
    }

    /** With tags, an unfinished line is ended before another rank's begins. That newline goes with it. */
    private boolean hasAddedNewline(Cursor cursor, long size) throws IOException {
        long end = cursor.piece.end();
        return !cursor.piece.is(Piece.ENDS_LINE)
                && cursor.isTagged()
                && !cursor.goesOnAt(end)
                && end < size
                && reader.hasNewline(end, end + 1);
    }

    /** One rank's way through its pieces behind the start. */
    private final class Cursor {
        final ShownLines stream;
        long index;
        Piece piece = Piece.UNKNOWN;

        /** Of the piece in the file. */
        long end;

        Cursor(ShownLines stream) {
            this.stream = stream;
            index = ends.get(stream.rank).pieces() - 1;
            long startPlace = Piece.of(0, target, start, 0).place();
            while (index >= 0 && stream.get(index).place() >= startPlace) {
                index--;
            }
        }

        boolean advance() {
            boolean more = ++index < stream.end().pieces() && stream.get(index).target() == target;
            piece = more ? stream.get(index) : Piece.UNKNOWN;
            return more;
        }

        boolean goes() {
            return index >= ends.get(stream.rank).pieces();
        }

        long start() {
            return OutputReader.start(stream, piece);
        }

        boolean isTagged() {
            return stream.get(0).is(Piece.TAGGED) || piece.is(Piece.TAGGED);
        }

        boolean goesOnAt(long offset) {
            return index + 1 < stream.end().pieces()
                    && stream.get(index + 1).target() == target
                    && stream.get(index + 1).offset() == offset;
        }
    }
}
