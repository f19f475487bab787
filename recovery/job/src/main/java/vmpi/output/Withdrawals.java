package vmpi.output;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes old lines back from standard output: by removing them from a file if it can, and otherwise by printing a
 * notice.
 *
 * <p>A line that differs takes all old lines behind it along, whichever rank printed them: they may have followed from it,
 * and would come before it if they stayed. For the same reason a file is cut where the lines come in another order. A
 * stream cannot be cut, and is not told of that, since ranks that do not wait for each other print in any order.
 */
final class Withdrawals {
    static final String OPENING = "withdrawn: rank ";

    private final CurrentOutputStore records;
    private final Console console;
    private final OutputHistory targets;
    private final List<ShownLines> streams;

    /** The streams whose old lines are watched for their order. */
    private final List<ShownLines> ordered = new ArrayList<>();

    private boolean rankByRank;

    /** {@code streams} is each rank's standard output, and may grow. */
    Withdrawals(CurrentOutputStore records, Console console, List<ShownLines> streams) {
        this.records = records;
        this.console = console;
        this.targets = new OutputHistory(records, console);
        this.streams = streams;
    }

    /** Settles what an earlier run has left, if there was one, and notes where this run's output goes. */
    void open() {
        targets.load();
        PendingCut.find(records, streams.size()).ifPresent(this::carryOn);
        boolean resumed = targets.last() > 0;
        if (printer().failure() != null) {
            return;
        }
        boolean intact = resumed && LastWrites.settle(streams, targets);
        // Only the last target is ever settled, so this must be on record before there is another.
        streams.forEach(ShownLines::save);
        printer().protect(targets.add(intact));
        if (resumed) {
            printer().goOnAfter(streams);
        }
        watchOrder();
    }

    /** Some lines have become old. */
    void watchOrder() {
        rankByRank = false;
        ordered.clear();
        streams.stream().filter(ShownLines::hasOld).forEach(ordered::add);
    }

    /**
     * Until all ranks have jumped to their checkpoints, lines that look old may still be valid. So withdrawing one
     * rank's lines must not withdraw another's.
     */
    void treatRanksApart() {
        rankByRank = true;
        ordered.clear();
    }

    /** A rank has printed a new line, or else its first old one. Cuts the file if other old lines come before that. */
    void keepOrder(ShownLines author) {
        if (ordered.isEmpty()) {
            return;
        }
        Printer printer = printer();
        ordered.removeIf(stream -> !stream.hasOld());
        long place = author.hasOld() ? firstOld(author).place() : Long.MAX_VALUE;
        for (ShownLines other : ordered) {
            if (firstOld(other).target() == printer.target() && firstOld(other).place() < place) {
                ordered.clear();
                cut(streams.stream().map(ShownLines::binding).toList(), printer.target());
                return;
            }
        }
    }

    /** Withdraws a rank's old lines, and those of the others behind the first of them. */
    void withdraw(ShownLines author) {
        long place = firstOld(author).place();
        List<Position> from = streams.stream()
                .map(stream -> stream == author ? stream.binding() : rankByRank ? stream.end() : behind(stream, place))
                .toList();
        for (int target = targets.last(); target > 0; target--) {
            if (!cut(from, target)) {
                break;
            }
        }
        streams.forEach(stream -> sayWithdrawn(stream, from.get(stream.rank)));
    }

    private void sayWithdrawn(ShownLines stream, Position from) {
        if (!from.isBefore(stream.end()) || printer().failure() != null) {
            return;
        }
        long last = stream.end().lines() + (stream.last().is(Piece.ENDS_LINE) ? 0 : 1);
        Piece before = from.pieces() == 0 ? Piece.UNKNOWN : stream.get(from.pieces() - 1);
        boolean midLine = before.length() > 0 && !before.is(Piece.ENDS_LINE);
        if (midLine) {
            // The rest of its line stays where it is, and would make no sense alone.
            stream.replace(from.pieces() - 1, before.pinned());
        }
        stream.replace(from.pieces(), stream.get(from.pieces()).doomed());
        stream.save();
        console.tell(
                Console.Channel.STDOUT,
                OPENING + stream.rank + "'s lines " + (from.lines() + 1) + " to " + last
                        + (midLine ? ", but for the start of the first" : "")
                        + ". The job has been restarted, and has gone another way.");
        if (printer().failure() == null) {
            stream.cutTo(from);
            stream.save();
        }
    }

    /** Returns whether none of the pieces behind these positions is left in the target. */
    private boolean cut(List<Position> from, int target) {
        console.flush();
        if (streams.stream()
                .noneMatch(stream -> from.get(stream.rank).isBefore(stream.end())
                        && stream.last().target() == target)) {
            return true;
        }
        streams.forEach(ShownLines::save);
        try {
            return printer().failure() == null
                    && targets.open(target, file -> cut(new LineRemoval(records, streams, from, target, file), file));
        } catch (IOException notAsItWasLeft) {
            PendingCut.discard(records);
            return false;
        }
    }

    private boolean cut(LineRemoval plan, OutputFile file) throws IOException {
        boolean own = file == printer().file();
        if (own && !printer().isOnlyWriterFrom(plan.start())) {
            return false;
        }
        PendingCut cut = plan.prepare();
        plan.moveKeptPieces(cut.oldSize());
        if (file.size() != cut.oldSize()) {
            throw new IOException(file.path() + " is being written to");
        }
        file.truncate(cut.start());
        boolean done = complete(cut, file);
        if (own) {
            printer().goOnAfter(streams);
        }
        return done;
    }

    private void carryOn(PendingCut cut) {
        try {
            if (targets.open(cut.target(), file -> !cut.hasBegun(file) || complete(cut, file))) {
                PendingCut.discard(records);
            }
        } catch (IOException gone) {
            PendingCut.discard(records);
        }
    }

    /** A failure ends the job, and leaves the rest of the cut to the one that resumes it. */
    private boolean complete(PendingCut cut, OutputFile file) {
        try {
            cut.complete(file, records, streams);
            return true;
        } catch (IOException e) {
            printer().fail(e);
            return false;
        }
    }

    private Printer printer() {
        return console.printer(Console.Channel.STDOUT);
    }

    private static Position behind(ShownLines stream, long place) {
        Position at = stream.binding();
        while (at.isBefore(stream.end())) {
            Piece next = stream.get(at.pieces());
            if (next.length() == 0 || next.place() >= place) {
                break;
            }
            at = at.after(next);
        }
        return at;
    }

    private static Piece firstOld(ShownLines stream) {
        return stream.get(stream.binding().pieces());
    }
}
