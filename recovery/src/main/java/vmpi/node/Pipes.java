package vmpi.node;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import vmpi.control.Report;

/**
 * One process's standard output and error. If its logs are copied to another host, output stays in its pipe until the
 * choices behind it are in that copy.
 */
final class Pipes {
    /** One pass takes at most this much from a pipe, which is enough to empty a full one. */
    private static final int MOST_BYTES = 1 << 20;

    private static final int OUT = 0;
    private static final int ERR = 1;

    private final int peer;
    private final InputStream[] streams;
    /** What each pipe held when the rank was asked to bring its copy up to date. */
    private final int[] covered = new int[2];

    private boolean held;
    private boolean asked;

    Pipes(int peer, Process process) {
        this.peer = peer;
        this.streams = new InputStream[] {process.getInputStream(), process.getErrorStream()};
    }

    void holdBack() {
        held = true;
        asked = false;
    }

    void letThrough() {
        held = false;
    }

    /** Returns whether there was any output. */
    boolean poll(Consumer<Event> events, Runnable askToStabilize) {
        if (!held) {
            return drain(events);
        }
        if (!asked) {
            Arrays.setAll(covered, this::available);
            asked = covered[OUT] + covered[ERR] > 0;
            if (asked) {
                askToStabilize.run();
            }
        }
        return false;
    }

    /** Passes on what may be shown before this report. A rank stabilizes before each that is about its output or its end. */
    void before(Report report, Consumer<Event> events) {
        held &= !(report instanceof Report.Exiting
                || report instanceof Report.Abort
                || report instanceof Report.Refusal);
        if (!held || report instanceof Report.MarkOutput || report instanceof Report.ResumeOutput) {
            drain(events);
        } else if (report instanceof Report.Stable) {
            take(OUT, covered[OUT], events);
            take(ERR, covered[ERR], events);
            asked = false;
        }
    }

    /** Output that is still held is left to the replacement to print. Errors are not, since they may say why it has died. */
    void close(Consumer<Event> events) {
        take(OUT, held ? 0 : MOST_BYTES, events);
        take(ERR, MOST_BYTES, events);
        CloseHelper.quietCloseAll(streams);
    }

    private boolean drain(Consumer<Event> events) {
        Arrays.fill(covered, 0);
        return take(OUT, MOST_BYTES, events) + take(ERR, MOST_BYTES, events) > 0;
    }

    private int take(int pipe, int limit, Consumer<Event> events) {
        int taken = 0;
        try {
            for (int count; (count = Math.min(limit - taken, available(pipe))) > 0; taken += count) {
                events.accept(new Event.Output(peer, pipe == ERR, streams[pipe].readNBytes(count)));
            }
            return taken;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int available(int pipe) {
        try {
            return streams[pipe].available();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
