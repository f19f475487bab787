package vmpi.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.List;

/** Finds out, for a resumed job, what has become of the last writes of the run before, and corrects the record. */
final class LastWrites {
    private static final int LONGEST_WITHDRAWAL = 256;

    private final List<ShownLines> streams;
    private final int target;
    private final OutputFile file;
    private final OutputReader reader;
    private final long size;

    private LastWrites(List<ShownLines> streams, int target, OutputFile file) throws IOException {
        this.streams = streams;
        this.target = target;
        this.file = file;
        this.reader = new OutputReader(file);
        this.size = file.size();
    }

    /** Returns whether the last target is a file that still holds the job's lines. */
    static boolean settle(List<ShownLines> streams, OutputHistory targets) {
        try {
            return targets.open(targets.last(), file -> new LastWrites(streams, targets.last(), file).settle());
        } catch (IOException noFile) {
            streams.forEach(stream -> stream.cutTo(stream.written()));
            return false;
        }
    }

    private boolean settle() throws IOException {
        for (ShownLines stream : streams) {
            stream.cutTo(findWritten(stream));
        }
        boolean intact = false;
        for (ShownLines stream : streams) {
            long pieces = withinFile(stream).pieces();
            Piece last = pieces == 0 ? Piece.UNKNOWN : stream.get(pieces - 1);
            intact |= last.target() == target && reader.holds(stream, last);
        }
        // It is the same file, and has lost its end in a power cut. A file that the user has emptied is left as it is.
        for (ShownLines stream : intact ? streams : List.<ShownLines>of()) {
            Position kept = withinFile(stream);
            if (kept.isBefore(stream.end())) {
                removeIfTorn(stream, stream.get(kept.pieces()));
                stream.cutTo(kept);
            }
        }
        removeTornWithdrawal();
        return intact;
    }

    /** Removes a half-written notice of withdrawal. Its lines are still old, so the notice will be printed again. */
    private void removeTornWithdrawal() throws IOException {
        byte[] bytes = new byte[LONGEST_WITHDRAWAL];
        long from = Math.max(0, file.size() - bytes.length);
        String tail = new String(bytes, 0, file.read(from, bytes, bytes.length), ISO_8859_1);
        int line = tail.lastIndexOf('\n') + 1;
        String opening = Console.PREFIX + Withdrawals.OPENING;
        boolean ours = tail.regionMatches(line, opening, 0, Math.min(opening.length(), tail.length() - line))
                && streams.stream().anyMatch(ShownLines::hasOld)
                && streams.stream()
                        .map(ShownLines::last)
                        .noneMatch(last -> last.target() == target && last.end() > from + line);
        if (ours && line < tail.length()) {
            file.truncate(from + line);
        }
    }

    /** {@code mpirun} may have been killed before, in or after the write that it had announced. */
    private Position findWritten(ShownLines stream) throws IOException {
        Position at = stream.written();
        while (at.isBefore(stream.end())) {
            Piece next = stream.get(at.pieces());
            if (!reader.holds(stream, next)) {
                removeIfTorn(stream, next);
                break;
            }
            at = at.after(next);
        }
        return at;
    }

    private Position withinFile(ShownLines stream) {
        Position at = stream.end();
        while (at.pieces() > 0) {
            Piece last = stream.get(at.pieces() - 1);
            if (last.target() != target || last.end() <= size) {
                break;
            }
            at = at.before(last);
        }
        return at;
    }

    private void removeIfTorn(ShownLines stream, Piece piece) throws IOException {
        long start = OutputReader.start(stream, piece);
        if (piece.target() == target && start < size && size < piece.end() && !reader.hasNewline(start, size)) {
            file.truncate(start);
        }
    }
}
