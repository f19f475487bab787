package vmpi.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import vmpi.output.Console;
import vmpi.output.OutputFilter;
import vmpi.output.ShownLines;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.store.Disk;

/** One rank's two streams, from its current process's pipes to the console. */
final class RankOutput {
    /** What a script prints this long before its JVM's death is noticed may be about that death. */
    private static final long DYING_WORDS_NS = TimeUnit.MILLISECONDS.toNanos(50);

    private final int rank;
    private final Console console;
    private final Consumer<String> warnings;

    private final List<Pipe> pipes = new ArrayList<>();
    private byte[] echo = {};

    RankOutput(int rank, boolean tagged, Console console, Consumer<String> warnings) {
        this.rank = rank;
        this.console = console;
        this.warnings = warnings;

        for (Console.Channel channel : Console.Channel.values()) {
            pipes.add(new Pipe(channel, tagged));
        }
    }

    /** Keeps the record of what has been shown in the job's folder, for a resumed job. */
    void keepIn(Disk disk) {
        pipes.forEach(pipe -> pipe.shown.keepIn(disk.map(rank, pipe.name + JobLogs.LAUNCHERS, ShownLines.BYTES)));
    }

    /** A new process begins, which may print {@code unwanted}. */
    void attach(byte[] unwanted) {
        echo = unwanted;
        for (Pipe pipe : pipes) {
            pipe.recentFrom = 0;
            pipe.filter.restart();
        }
    }

    void accept(boolean isError, byte[] bytes, long nowNs) {
        Pipe pipe = pipes.get(isError ? 1 : 0);
        pipe.recentNs = nowNs;
        pipe.recentFrom = pipe.filter.line();
        pipe.filter.accept(bytes, bytes.length, nowNs);
    }

    void showPrompts(long nowNs) {
        pipes.forEach(pipe -> pipe.filter.showPrompt(nowNs));
    }

    /** The JVM has died inside a script. */
    void doubtLastWords(long nowNs) {
        for (Pipe pipe : pipes) {
            pipe.doubted = nowNs - pipe.recentNs < DYING_WORDS_NS ? pipe.recentFrom : pipe.filter.line();
        }
    }

    /** The process has ended, and its pipes have been emptied. */
    void detach() {
        for (Pipe pipe : pipes) {
            if (pipe.doubted >= 0) {
                pipe.filter.doubt(pipe.doubted);
            }
            pipe.doubted = -1;
        }
    }

    void finish(boolean complete) {
        pipes.forEach(pipe -> pipe.filter.finish(complete));
    }

    void forget() {
        pipes.forEach(pipe -> pipe.filter.forget());
    }

    long[] mark() {
        long[] mark = pipes.stream()
                .flatMapToLong(pipe -> Arrays.stream(pipe.filter.mark()))
                .toArray();
        console.flush();
        return mark;
    }

    void resume(long[] mark) {
        for (int i = 0; i < pipes.size(); i++) {
            int from = i * OutputFilter.MARK_LENGTH;
            pipes.get(i).filter.resume(Arrays.copyOfRange(mark, from, from + OutputFilter.MARK_LENGTH));
        }
    }

    private final class Pipe implements OutputFilter.Sink {
        final Console.Channel channel;
        final String name;
        final byte[] tag;
        final ShownLines shown = new ShownLines();
        final OutputFilter filter = new OutputFilter(shown, this);

        /** When the pipe last had something, the line at which that began, and the first line in doubt. */
        long recentNs;

        long recentFrom;
        long doubted = -1;

        Pipe(Console.Channel channel, boolean tagged) {
            this.channel = channel;
            this.name = channel.name().toLowerCase(Locale.ROOT);
            this.tag = (tagged ? "[1," + rank + "]<" + name + ">:" : "").getBytes(UTF_8);
        }

        @Override
        public void show(byte[] bytes, int offset, int length) {
            if (!Arrays.equals(bytes, offset, offset + length, echo, 0, echo.length)) {
                console.show(channel, this, tag, bytes, offset, length);
            }
        }

        @Override
        public void differs() {
            warnings.accept(
                    "warning: rank " + rank + "'s output on " + name + " differs in its replay from what was "
                            + "shown, and is not shown again. It may print something that is not replayed, such as a process id.");
        }
    }
}
