package vmpi.output;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A rank's standard output. A process that differs from a binding line has diverged, and nothing more of it is shown.
 * If it differs from an old line, that line is withdrawn. {@link ShownLines} defines both terms.
 */
final class OutputFilter extends StreamFilter {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final Withdrawals withdrawals;
    private boolean diverged;
    private @Nullable String unreported;

    /** The process has just jumped to a checkpoint, and may say so in one line of its own: "resuming at step 40". */
    private boolean mayAddLine;

    private long ownExtra = -1;
    private boolean ahead;

    /** A digest of what the process has printed of its current line. */
    private long lineDigest;

    private long setUp = Mark.UNKNOWN;

    OutputFilter(ShownLines shown, Console console, Withdrawals withdrawals) {
        super(shown, console, Console.Channel.STDOUT);
        this.withdrawals = withdrawals;
    }

    boolean hasDiverged() {
        return diverged;
    }

    /** How the process has diverged, once. It completes "rank 3 ...". */
    Optional<String> takeDifference() {
        Optional<String> difference = Optional.ofNullable(unreported);
        unreported = null;
        return difference;
    }

    /** Whether the process has repeated every binding line. */
    boolean hasRepeated() {
        return !diverged && !at.isBefore(shown.binding());
    }

    /** Whether it has printed a line that no process before it had got to. */
    boolean isAhead() {
        return ahead;
    }

    long setUp() {
        return setUp;
    }

    @Override
    void restart(byte[] unwanted) {
        super.restart(unwanted);
        file.ifPresent(own -> own.moveTo(0));
        diverged = false;
        unreported = null;
        mayAddLine = false;
        ownExtra = -1;
        ahead = false;
        lineDigest = 0;
        setUp = Mark.UNKNOWN;
    }

    /**
     * Returns a hash of the set-up's output. Whole lines are compared one by one, so it covers only their number and
     * the unfinished line.
     */
    void endSetUp() {
        setUp = digest(unread.length()) * MIX + at.lines();
    }

    void jumpTo(Mark mark) {
        endSetUp();
        Position position = mark.out().position();
        if (diverged) {
            return;
        } else if (position.isBefore(at) || (mark.setUp() != Mark.UNKNOWN && mark.setUp() != setUp)) {
            diverge("its set-up has not printed what it had printed before");
        } else if (!shown.leadsTo(position)) {
            diverge("the lines that it had printed before its checkpoint are no longer all there");
        } else {
            if (shown.awaitsJump() || shown.binding().isBefore(position)) {
                shown.bind(position);
            }
            moveTo(mark.out());
            file.ifPresent(own -> own.moveTo(mark.inFile()));
            mayAddLine = true;
        }
    }

    /** The process has run to the end of its program. */
    void complete() {
        mayAddLine = false;
        pass(true);
        if (!diverged && at.isBefore(shown.end())) {
            differ(unread.length() == 0 ? "it ends without printing line " : "it ends within line ", "");
            pass(true);
        }
        if (!diverged) {
            file.ifPresent(RankFile::cut);
        }
    }

    @Override
    boolean step(boolean force) {
        if (diverged || printer().failure() != null) {
            unread.skip(unread.length());
            return false;
        }
        return at.isBefore(shown.end()) ? compare() : showNew(force);
    }

    private boolean compare() {
        boolean binds = at.isBefore(shown.binding());
        Piece next = shown.get(at.pieces());
        if (!binds && next.isDoomed() && !shown.awaitsJump()) {
            withdrawals.withdraw(shown);
            return true;
        } else if (next.is(Piece.EXTRA) && (binds || at.pieces() == ownExtra)) {
            confirm(0);
            return true;
        }
        int length = unread.length() == 0 ? PendingOutput.INCOMPLETE : match(0, !binds);
        if (length == PendingOutput.INCOMPLETE) {
            return false;
        } else if (length == PendingOutput.DIFFERS) {
            return onMismatch(next, binds);
        }
        if (!binds) {
            withdrawals.keepOrder(shown);
        }
        if (at.isBefore(shown.end())) {
            mayAddLine = false;
            ahead |= !binds;
            lineDigest = next.is(Piece.ENDS_LINE) ? 0 : digest(length);
            confirm(length);
        }
        return true;
    }

    private void confirm(int length) {
        copyToFile(length, true);
        repeat(length);
        if (shown.binding().isBefore(at)) {
            shown.bind(at);
        }
    }

    /** A line is an extra one only if the expected one follows. Old lines in a file are rewritten instead. */
    private boolean onMismatch(Piece expected, boolean binds) {
        if (mayAddLine && (binds || printer().file() == null) && unread.length() <= 4 * Piece.LONGEST) {
            int extra = unread.lineLength(0);
            int following = extra == PendingOutput.INCOMPLETE || extra == unread.length()
                    ? PendingOutput.INCOMPLETE
                    : match(extra, !binds);
            if (following == PendingOutput.INCOMPLETE) {
                return false;
            } else if (following != PendingOutput.DIFFERS) {
                mayAddLine = false;
                ownExtra = shown.end().pieces();
                show(extra, Piece.EXTRA);
                return true;
            }
        }
        if (expected.length() == 0 && !shown.isFormatOne(at.pieces())) {
            differ("there is no record of line ", ", to compare it with");
        } else {
            differ("line ", " is not the one that it had printed");
        }
        return true;
    }

    private boolean showNew(boolean force) {
        int length = readyLength(force);
        if (length > 0 && shown.awaitsJump()) {
            diverge("its set-up prints more than before");
        } else if (length > 0) {
            withdrawals.keepOrder(shown);
            lineDigest = unread.bytes()[unread.offset() + length - 1] == '\n' ? 0 : digest(length);
            show(length, 0);
            at = shown.end();
            ahead |= !mayAddLine;
            mayAddLine = false;
        }
        return length > 0;
    }

    private void differ(String beforeNumber, String afterNumber) {
        if (at.isBefore(shown.binding()) || shown.awaitsJump()) {
            diverge(beforeNumber + (at.lines() + 1) + afterNumber);
        } else {
            withdrawals.withdraw(shown);
        }
    }

    private void diverge(String how) {
        diverged = true;
        // Once writing has failed, nothing is compared any more, and the job is about to stop.
        unreported = printer().failure() == null ? "diverged in its standard output: " + how + "." : null;
    }

    private long digest(int unreadBytes) {
        long digest = lineDigest;
        for (int i = 0; i < unreadBytes; i++) {
            digest = (digest + unread.bytes()[unread.offset() + i] + 1) * MIX;
        }
        return digest;
    }
}
