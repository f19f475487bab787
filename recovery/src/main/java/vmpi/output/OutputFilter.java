package vmpi.output;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.agrona.ExpandableArrayBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Passes on one stream of a rank, across its processes, in whole lines and each once. What a replacement repeats is
 * counted in lines, not bytes, so a line that comes out longer or shorter shifts nothing.
 */
public final class OutputFilter {
    /** Where the stream goes. */
    public interface Sink {
        /** Takes one line, or a piece of one. */
        void show(byte[] bytes, int offset, int length);

        /** What has been repeated is not what had been shown. */
        void differs();
    }

    public static final int MARK_LENGTH = 4;

    /** A longer line is passed on in pieces. */
    private static final int LONGEST_LINE = 16 << 20;

    private static final long PROMPT_DELAY_NS = TimeUnit.MILLISECONDS.toNanos(300);
    private static final long NO_DOUBT = Long.MAX_VALUE;

    private final ShownLines shown;
    private final Sink sink;
    private final ExpandableArrayBuffer held = new ExpandableArrayBuffer();
    private int heldLength;
    private long lastInputNs;

    /** Where the current process is: its line, the bytes of that before those held, their hash, and the lines' sum. */
    private long line;

    private long column;
    private int lineHash;
    private long sum;
    private boolean compared;
    private boolean justResumed;
    private long doubtfulFrom = NO_DOUBT;

    /** The first line after a checkpoint, if it differs: it may be an extra one, such as "resuming at step 40". */
    private byte @Nullable [] extra;

    private int extraHash;

    public OutputFilter(ShownLines shown, Sink sink) {
        this.shown = shown;
        this.sink = sink;
    }

    public void accept(byte[] bytes, int length, long nowNs) {
        lastInputNs = nowNs;
        for (int i = 0; i < length; i++) {
            held.putByte(heldLength++, bytes[i]);
            lineHash = lineHash * 31 + bytes[i];
            if (bytes[i] == '\n') {
                endLine();
            } else if (heldLength == LONGEST_LINE) {
                passHeld();
            }
        }
    }

    /** Shows an unfinished line that has waited for a moment. */
    public void showPrompt(long nowNs) {
        if (heldLength > 0 && nowNs - lastInputNs > PROMPT_DELAY_NS) {
            passHeld();
        }
    }

    /** The number of whole lines that the current process has reached. */
    public long line() {
        return line;
    }

    /** Shows all that is held, and returns the place. */
    public long[] mark() {
        passHeld();
        return new long[] {line, column, lineHash, sum};
    }

    /** The process goes on from a mark. If the whole job has been restarted, that lies beyond what has been shown. */
    public void resume(long[] mark) {
        passHeld();
        moveTo(mark[0], mark[1], (int) mark[2], mark[3]);
        justResumed = true;
        if (line > shown.lines() || (line == shown.lines() && column > shown.column())) {
            shown.reset(line, column, sum);
        }
    }

    /** The lines from this one on may be a script's remarks on its JVM's death, which give way to the real ones. */
    public void doubt(long from) {
        if (line >= Math.min(shown.lines(), doubtfulFrom)) {
            doubtfulFrom = Math.min(doubtfulFrom, from);
        }
    }

    /** A replacement starts, which prints again what is held. */
    public void restart() {
        moveTo(0, 0, 0, 0);
    }

    /** Treats nothing as shown. */
    public void forget() {
        shown.reset(0, 0, 0);
        doubtfulFrom = NO_DOUBT;
        restart();
    }

    /** The rank's last process has ended; {@code complete} if it has run to the end of its program. */
    public void finish(boolean complete) {
        passHeld();
        if (complete && line < Math.min(shown.lines(), doubtfulFrom)) {
            sink.differs();
        } else if (complete && line == shown.lines()) {
            compare();
        }
    }

    private void endLine() {
        settleExtra();
        if (shown.knows(line) && shown.hash(line) != lineHash) {
            if (line >= doubtfulFrom) {
                shown.truncate(line);
            } else if (justResumed && column == 0) {
                extra = Arrays.copyOf(held.byteArray(), heldLength);
                extraHash = lineHash;
            }
        }
        if (line == shown.lines()) {
            showUnseen(1);
            shown.addLine(lineHash);
        }
        sum += lineHash;
        line++;
        column = 0;
        lineHash = 0;
        heldLength = 0;
        justResumed = false;
    }

    private void settleExtra() {
        if (extra != null && shown.hash(line - 1) == lineHash) {
            sink.show(extra, 0, extra.length);
            sum -= extraHash;
            line--;
        }
        extra = null;
    }

    private void passHeld() {
        if (line == shown.lines() && column + heldLength > shown.column()) {
            extra = null;
            showUnseen(0);
            shown.setColumn(column + heldLength);
        }
        column += heldLength;
        heldLength = 0;
    }

    private void showUnseen(int atLeast) {
        compare();
        doubtfulFrom = NO_DOUBT;
        int seen = (int) Math.max(0, Math.min(shown.column() - column, heldLength - atLeast));
        sink.show(held.byteArray(), seen, heldLength - seen);
    }

    private void compare() {
        if (!compared && sum != shown.sum()) {
            sink.differs();
        }
        sum = shown.sum();
        compared = true;
    }

    private void moveTo(long line, long column, int lineHash, long sum) {
        this.line = line;
        this.column = column;
        this.lineHash = lineHash;
        this.sum = sum;
        heldLength = 0;
        compared = false;
        justResumed = false;
        extra = null;
    }
}
