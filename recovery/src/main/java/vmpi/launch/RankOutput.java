package vmpi.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import vmpi.output.Console;
import vmpi.output.OutputFilter;
import vmpi.output.ShownLines;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.store.Disk;

/** One rank's two streams, from its current process's pipes to the console. */
final class RankOutput {
    /** What a script prints this long before its JVM's death is noticed may be about that death. */
    private static final long DYING_WORDS_NS = TimeUnit.MILLISECONDS.toNanos(50);

    /** One pass reads at most this often from a pipe, which is enough to empty a full one. */
    private static final int READS = 128;

    private final int rank;
    private final Console console;
    private final Consumer<String> warnings;
    private final byte[] echo;
    private final byte[] chunk = new byte[8192];
    private final List<Pipe> pipes = new ArrayList<>();

    RankOutput(int rank, boolean tagged, byte[] echo, Console console, Consumer<String> warnings) {
        this.rank = rank;
        this.console = console;
        this.warnings = warnings;
        this.echo = echo;
        for (Console.Channel channel : Console.Channel.values()) {
            pipes.add(new Pipe(channel, tagged));
        }
    }

    /** Keeps the record of what has been shown in the job's folder, for a resumed job. */
    void keepIn(Disk disk) {
        pipes.forEach(pipe -> pipe.shown.keepIn(disk.map(rank, pipe.name + JobLogs.LAUNCHERS, ShownLines.BYTES)));
    }

    void attach(Process process) {
        for (Pipe pipe : pipes) {
            pipe.source = pipe.channel == Console.Channel.STDOUT ? process.getInputStream() : process.getErrorStream();
            pipe.recentFrom = 0;
            pipe.filter.restart();
        }
    }

    /** Takes what the pipes hold, and returns whether that was anything. */
    boolean poll(long nowNs) {
        boolean any = false;
        for (Pipe pipe : pipes) {
            any |= pipe.poll(nowNs);
        }
        console.flush();
        return any;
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
            CloseHelper.quietClose(pipe.source);
            pipe.source = InputStream.nullInputStream();
        }
    }

    void finish(boolean complete) {
        pipes.forEach(pipe -> pipe.filter.finish(complete));
        console.flush();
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
        InputStream source = InputStream.nullInputStream();

        /** When the pipe last had something, the line at which that began, and the first line in doubt. */
        long recentNs;

        long recentFrom;
        long doubted = -1;

        Pipe(Console.Channel channel, boolean tagged) {
            this.channel = channel;
            this.name = channel.name().toLowerCase(Locale.ROOT);
            this.tag = (tagged ? "[1," + rank + "]<" + name + ">:" : "").getBytes(UTF_8);
        }

        boolean poll(long nowNs) {
            long from = filter.line();
            int reads = 0;
            try {
                for (int count; reads < READS && (count = source.available()) > 0; reads++) {
                    filter.accept(chunk, source.read(chunk, 0, Math.min(count, chunk.length)), nowNs);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (reads == 0) {
                filter.showPrompt(nowNs);
                return false;
            }
            recentNs = nowNs;
            recentFrom = from;
            return true;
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
