package vmpi.output;

import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Passes on one stream of a rank, across its processes, in whole lines and each once. */
abstract class StreamFilter {
    /** A longer line is passed on in parts. */
    private static final int LONGEST_LINE = 16 << 20;

    /** A longer unfinished line is shown at a checkpoint, rather than saved in it. */
    private static final int LONGEST_SAVED = 4096;

    private static final long PROMPT_DELAY_NS = TimeUnit.MILLISECONDS.toNanos(300);

    final ShownLines shown;
    final PendingOutput unread = new PendingOutput();
    final Optional<RankFile> file;

    /** The current process's position in the stream. */
    Position at = Position.START;

    FormatOneLines.Progress progress = FormatOneLines.Progress.START;

    private final Console console;
    private final Console.Channel channel;

    /** The pieces before the first mark include the set-up's, and are never trimmed. */
    private long trimFrom = -1;

    private byte[] echo = {};
    private long lastInputNs;

    StreamFilter(ShownLines shown, Console console, Console.Channel channel) {
        this.shown = shown;
        this.console = console;
        this.channel = channel;
        this.file = console.openFile(shown.rank, channel);
    }

    /**
     * Handles the first pending bytes, and returns false if more are needed. {@code force} shows an unfinished line.
     */
    abstract boolean step(boolean force);

    /** A new process begins, which may print the line {@code unwanted}. */
    void restart(byte[] unwanted) {
        echo = unwanted;
        moveTo(Mark.Stream.START);
    }

    void accept(byte[] bytes, long nowNs) {
        lastInputNs = nowNs;
        unread.add(bytes);
        pass(false);
    }

    /** Shows an unfinished line that has waited for a moment. */
    void showPrompt(long nowNs) {
        if (unread.length() > 0 && nowNs - lastInputNs > PROMPT_DELAY_NS) {
            pass(true);
        }
    }

    void pass(boolean force) {
        do {
            if (unread.startsWith(echo)) {
                unread.skip(echo.length);
            }
        } while (step(force));
    }

    Mark.Stream mark() {
        pass(unread.length() > LONGEST_SAVED);
        return new Mark.Stream(at, progress, unread.copy());
    }

    void moveTo(Mark.Stream mark) {
        at = mark.position();
        progress = mark.progress();
        unread.skip(unread.length());
        unread.add(mark.unread());
    }

    /** A checkpoint is being saved at {@code mark}. Lines before the {@code oldest} one's need no more comparing. */
    void trim(Position mark, Position oldest) {
        trimFrom = trimFrom < 0 ? mark.pieces() : shown.trim(trimFrom, oldest.pieces());
    }

    /** The checkpoints are gone, or all but one. */
    void forgetMarks() {
        trimFrom = -1;
    }

    /** As {@link PendingOutput#match}, for the piece at the current position. */
    int match(int from, boolean strict) {
        return shown.isFormatOne(at.pieces())
                ? shown.formatOne.match(at.pieces(), progress, unread, from, strict)
                : unread.match(shown.get(at.pieces()), from);
    }

    /** The first unread bytes stand for the piece at the current position. */
    void repeat(int length) {
        if (shown.isFormatOne(at.pieces())) {
            progress = FormatOneLines.after(progress, unread, length);
        }
        unread.skip(length);
        at = at.after(shown.get(at.pieces()));
    }

    /** How much is ready to be shown: a line, or if need be all. 0 for nothing. */
    int readyLength(boolean force) {
        int line = unread.lineLength(0);
        return line != PendingOutput.INCOMPLETE ? line : force || unread.length() >= LONGEST_LINE ? unread.length() : 0;
    }

    /** Shows the first unread bytes. */
    void show(int length, int flags) {
        Printer printer = printer();
        for (int rest = length; rest > 0; rest -= Piece.LONGEST) {
            int part = Math.min(rest, Piece.LONGEST);
            printer.show(shown, unread.bytes(), unread.offset(), part, flags);
            if ((flags & Piece.EXTRA) == 0) {
                copyToFile(part, false);
            }
            unread.skip(part);
        }
    }

    /** Gives the first unread bytes to the rank's file, if it has one. */
    void copyToFile(int length, boolean repeated) {
        if (file.isPresent() && length > 0) {
            file.get().add(shown.prefixNow(), unread.bytes(), unread.offset(), length, repeated);
        }
    }

    Printer printer() {
        return console.printer(channel);
    }
}
