package vmpi.output;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import vmpi.control.Notice;
import vmpi.control.Report;

/** All ranks' output on its way to the console, so that the user is left with that of one execution. One thread calls it. */
public final class JobOutput {
    /** How far a process's standard output is, against that of the processes before it. */
    public enum Progress {
        BEHIND,
        LEVEL,
        AHEAD
    }

    private record Rank(OutputFilter out, ErrorFilter err) {
        void flushFiles() {
            out.file.ifPresent(file -> file.flush(false));
            err.file.ifPresent(file -> file.flush(false));
        }
    }

    private final Console console;
    private final LineStyle style;
    private final BiConsumer<Integer, Notice> answers;
    private final Queue<String> warnings = new ArrayDeque<>();
    private final CurrentOutputStore records = new CurrentOutputStore(warnings::add);
    private final List<Rank> ranks = new ArrayList<>();
    private final List<ShownLines> streams = new ArrayList<>();
    private final Withdrawals withdrawals;

    /** After a restart from checkpoints no rank goes on until all have jumped: only then is it known which lines are old. */
    private final TreeSet<Integer> jumped = new TreeSet<>();

    private boolean isProtected;
    private boolean keepsAllLines;

    /** {@code answers} sends a notice to a rank. */
    public JobOutput(Console console, boolean tagged, BiConsumer<Integer, Notice> answers) {
        this.console = console;
        this.answers = answers;
        this.withdrawals = new Withdrawals(records, console, streams);
        this.style = console.style(tagged);
    }

    /** Keeps the record in a protected job's folder from now on, and takes over what an earlier run has left there. */
    public void keepIn(OutputStore store, int peers) {
        console.flush();
        records.moveTo(store);
        for (int peer = 0; peer < peers || ShownLines.exists(records, peer); peer++) {
            rank(peer);
        }
        withdrawals.open();
        console.printer(Console.Channel.STDERR).protect(1);
        isProtected = true;
        save();
    }

    /** The job may go back to older checkpoints than its ranks have, so no record of standard output is trimmed. */
    public void keepAllLines() {
        keepsAllLines = true;
    }

    /** A new process begins, which may print the line {@code unwanted}. */
    public void onStarted(int peer, byte[] unwanted) {
        rank(peer).out.restart(unwanted);
        rank(peer).err.restart(unwanted);
        jumped.remove(peer);
    }

    public void onPrinted(int peer, boolean isError, byte[] bytes, long nowNs) {
        (isError ? rank(peer).err : rank(peer).out).accept(bytes, nowNs);
    }

    /** Lines on standard output that are the JVM's own. Under protection they are kept out of the program's. */
    public void onJvmPrinted(int peer, byte[] bytes) {
        PendingOutput text = new PendingOutput();
        text.add(bytes);
        StreamFilter stream = isProtected ? rank(peer).err : rank(peer).out;
        while (text.length() > 0) {
            int length = text.lineLength(0) == PendingOutput.INCOMPLETE ? text.length() : text.lineLength(0);
            stream.printer().remark(stream.shown, text.bytes(), text.offset(), length);
            if (stream.file.isPresent()) {
                stream.file.get().add(stream.shown.prefixNow(), text.bytes(), text.offset(), length, false);
            }
            text.skip(length);
        }
    }

    /** Returns whether the report was about output alone. A process that has diverged gets no answer. */
    public boolean onReport(int peer, Report report) {
        if (report instanceof Report.MarkOutput asked) {
            mark(rank(peer), asked.oldest())
                    .ifPresent(mark -> answers.accept(peer, new Notice.OutputMark(mark.encode())));
        } else if (report instanceof Report.ResumeOutput jump) {
            jump(peer, jump.mark());
        } else if (report instanceof Report.SetUpEnded) {
            rank(peer).out.endSetUp();
            stopAwaitingJump(peer);
            answers.accept(peer, new Notice.Granted());
        } else {
            if (report instanceof Report.CaughtUp) {
                stopAwaitingJump(peer);
            }
            return false;
        }
        return true;
    }

    /** The rank has run to the end of its program. Returns what {@link #takeDifference} does. */
    public Optional<String> onFinished(int peer) {
        rank(peer).out.complete();
        rank(peer).err.finish();
        return takeDifference(peer);
    }

    /** How the rank's process has diverged in its standard output, once. It completes "rank 3 ...". */
    public Optional<String> takeDifference(int peer) {
        return rank(peer).out.takeDifference();
    }

    /** The next thing that the user must be told. */
    public Optional<String> takeWarning() {
        return Optional.ofNullable(warnings.poll());
    }

    public Progress progress(int peer) {
        OutputFilter out = rank(peer).out;
        return !out.hasRepeated() ? Progress.BEHIND : out.isAhead() ? Progress.AHEAD : Progress.LEVEL;
    }

    /** The logs have been readied for a restart of the whole job, and no process runs. */
    public void onJobRestarted(boolean fromCheckpoints) {
        console.flush();
        jumped.clear();
        for (int peer = 0; peer < ranks.size(); peer++) {
            onStarted(peer, new byte[0]);
            streams.get(peer).setAwaitsJump(fromCheckpoints);
            if (!fromCheckpoints) {
                streams.get(peer).bind(Position.START);
            }
            rank(peer).out.forgetMarks();
            rank(peer).err.forgetMarks();
        }
        withdrawals.watchOrder();
        save();
    }

    /** The job resumes from the logs that it had before a restart, whose lines may have been shown since. */
    public void onRestartUndone() {
        onJobRestarted(false);
        withdrawals.treatRanksApart();
    }

    /** Shows prompts, and writes what is waiting. */
    public void flush(long nowNs) {
        for (Rank rank : ranks) {
            rank.out.showPrompt(nowNs);
            rank.err.showPrompt(nowNs);
            rank.flushFiles();
        }
        console.flush();
    }

    /**
     * Every process has ended. If the job has succeeded, old lines of ranks that never ran again are withdrawn. If it is
     * to be resumed, an unfinished line is left for then.
     */
    public void finish(boolean succeeded, boolean resumable) {
        for (Rank rank : ranks) {
            rank.out.pass(!(resumable && isProtected));
            rank.err.pass(true);
            if (succeeded && rank.out.shown.hasOld()) {
                withdrawals.withdraw(rank.out.shown);
            }
        }
        save();
    }

    /** A checkpoint may count on the lines before it, so they must be written, and survive a power cut as it does. */
    private Optional<Mark> mark(Rank rank, long[] oldest) {
        Mark mark = new Mark(
                rank.out.setUp(),
                rank.out.mark(),
                rank.err.mark(),
                rank.out.file.map(RankFile::mark).orElse(0L));
        rank.flushFiles();
        console.flush();
        rank.out.shown.save();
        Printer printer = rank.out.printer();
        if (!rank.out.shown.isForced()) {
            printer.force();
            rank.out.file.ifPresent(file -> file.flush(true));
            rank.out.shown.force();
        }
        if (rank.out.hasDiverged() || printer.failure() != null) {
            return Optional.empty();
        }
        Mark needed = oldest.length == 0 ? Mark.START : Mark.decode(oldest, rank.out.shown, rank.err.shown);
        // A restart from the top has to find every line in a file again.
        if (printer.file() == null && !keepsAllLines) {
            rank.out.trim(mark.out().position(), needed.out().position());
        }
        rank.err.trim(mark.err().position(), needed.err().position());
        return Optional.of(mark);
    }

    private void jump(int peer, long[] words) {
        Rank rank = rank(peer);
        Mark mark = Mark.decode(words, rank.out.shown, rank.err.shown);
        rank.out.jumpTo(mark);
        rank.err.moveTo(mark.err());
        if (!rank.out.hasDiverged()) {
            jumped.add(peer);
            stopAwaitingJump(peer);
        }
    }

    private void stopAwaitingJump(int peer) {
        ShownLines stream = rank(peer).out.shown;
        boolean awaited = stream.awaitsJump();
        stream.setAwaitsJump(false);
        if (streams.stream().noneMatch(ShownLines::awaitsJump)) {
            if (awaited) {
                withdrawals.watchOrder();
                save();
            }
            for (int waiting : jumped) {
                rank(waiting).out.pass(false);
                answers.accept(waiting, new Notice.Granted());
            }
            jumped.clear();
        }
    }

    private void save() {
        console.flush();
        for (Rank rank : ranks) {
            rank.out.shown.save();
            rank.err.shown.save();
            rank.flushFiles();
        }
    }

    private Rank rank(int peer) {
        while (ranks.size() <= peer) {
            ShownLines out = new ShownLines(records, ranks.size(), Console.Channel.STDOUT, style);
            ShownLines err = new ShownLines(records, ranks.size(), Console.Channel.STDERR, style);
            streams.add(out);
            ranks.add(new Rank(new OutputFilter(out, console, withdrawals), new ErrorFilter(err, console)));
        }
        return ranks.get(peer);
    }
}
