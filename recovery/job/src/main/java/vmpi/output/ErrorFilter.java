package vmpi.output;

/**
 * A rank's standard error. It often differs between processes, as the JVM's own messages do. So a line is suppressed
 * only if it is among the next few that were already shown; any other line is shown as new.
 */
final class ErrorFilter extends StreamFilter {
    /** How many shown lines may be skipped in looking for a match, as when a thread dump is not repeated. */
    private static final int LOOK_AHEAD = 2048;

    /** After this many new lines in a row, each further one is assumed to replace a shown line. */
    private static final int MOST_MISSES = 256;

    private static final int SHORT_LOOK_AHEAD = 8;

    /** What earlier processes have shown ends here. */
    private long earlierPieces;

    private int misses;

    ErrorFilter(ShownLines shown, Console console) {
        super(shown, console, Console.Channel.STDERR);
    }

    @Override
    void restart(byte[] unwanted) {
        super.restart(unwanted);
        earlierPieces = shown.end().pieces();
        file.ifPresent(earlierPieces == 0 ? RankFile::cut : RankFile::moveToEnd);
        misses = 0;
    }

    @Override
    Mark.Stream mark() {
        Mark.Stream mark = super.mark();
        boolean beyond = misses > 0 && earlierPieces - at.pieces() <= LOOK_AHEAD;
        return beyond ? new Mark.Stream(shown.end(), mark.progress(), mark.unread()) : mark;
    }

    /** The process has ended. Its last lines may say why, so they are shown. */
    void finish() {
        pass(true);
        show(unread.length(), 0);
    }

    @Override
    boolean step(boolean force) {
        if (unread.length() == 0) {
            return false;
        }
        int repeated = at.pieces() < earlierPieces && !continuesNewLine() ? findRepeated() : PendingOutput.DIFFERS;
        if (repeated >= 0) {
            repeat(repeated);
            misses = 0;
            return true;
        }
        int length = repeated == PendingOutput.DIFFERS ? readyLength(force) : 0;
        if (length > 0) {
            showNew(length);
        }
        return length > 0;
    }

    /**
     * Whether the line continues a new stack trace. Its frames may equal those of an earlier trace, and must still be
     * shown.
     */
    private boolean continuesNewLine() {
        return misses > 0 && unread.bytes()[unread.offset()] == '\t';
    }

    /** As {@link #match}, and moves on to the piece that it has found. */
    private int findRepeated() {
        int next = match(0, false);
        int line = unread.lineLength(0);
        if (next != PendingOutput.DIFFERS || line == PendingOutput.INCOMPLETE || line > Piece.LONGEST) {
            return next;
        }
        long fingerprint = unread.fingerprint(0, line);
        long limit = Math.min(earlierPieces, at.pieces() + (misses < MOST_MISSES ? LOOK_AHEAD : SHORT_LOOK_AHEAD));
        for (long index = at.pieces() + 1; index < limit; index++) {
            if (shown.get(index).fingerprint() == fingerprint) {
                while (at.pieces() < index) {
                    repeat(0);
                }
                return line;
            }
        }
        return PendingOutput.DIFFERS;
    }

    private void showNew(int length) {
        misses = Math.min(misses + 1, MOST_MISSES);
        if (at.pieces() < earlierPieces && (misses == MOST_MISSES || shown.isFormatOne(at.pieces()))) {
            repeat(0);
        }
        show(length, 0);
    }
}
