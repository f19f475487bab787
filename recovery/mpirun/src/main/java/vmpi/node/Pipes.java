package vmpi.node;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.coordinator.Event;

/**
 * One process's standard output and error. If its logs are copied to another host, output stays in its pipe until that
 * copy holds every choice that the output may depend on.
 */
final class Pipes {
    /** Enough to empty a full pipe, though something that the process has started may go on filling it. */
    private static final int MOST_BYTES = 1 << 20;

    private static final int OUT = 0;
    private static final int ERR = 1;

    private final int peer;
    private final boolean inScript;
    private final InputStream[] streams;
    private final Queue<Event> pending = new ArrayDeque<>();
    private final JvmLines jvmLines;

    /** What each pipe held at the last {@link #measure}. */
    private final int[] measured = new int[2];

    /** What each pipe held when the rank was asked to bring its copy up to date. */
    private final int[] awaitingCopy = new int[2];

    private boolean held;
    private boolean askedToStabilize;
    private boolean ending;

    /** A protected JVM has died. Its script may print something about that, and the replacement prints the program's own lines. */
    private boolean droppingOutput;

    private long nowNs;

    Pipes(int peer, Process process, boolean inScript) {
        this.peer = peer;
        this.inScript = inScript;
        this.streams = new InputStream[] {process.getInputStream(), process.getErrorStream()};
        this.jvmLines = new JvmLines(
                inScript,
                bytes -> pending.add(new Event.Output(peer, false, bytes)),
                bytes -> pending.add(new Event.JvmOutput(peer, bytes)));
    }

    boolean areEmpty() {
        return available(OUT) + available(ERR) == 0;
    }

    /** Notes how much there is to take. If the JVM is still alive afterwards, those bytes were printed before any crash. */
    void measure(long nowNs) {
        this.nowNs = nowNs;
        Arrays.setAll(measured, this::available);
    }

    /** A JVM has sent its {@code Hello}, and waits for the answer. */
    void onConnected(long pid, Consumer<Event> events) {
        measure(nowNs);
        drain(events);
        jvmLines.onConnected(pid);
        pass(events);
        ending = false;
    }

    void onWelcome(Notice.Welcome welcome) {
        if (!welcome.logFolder().isEmpty()) {
            jvmLines.onProtected();
        }
        if (!welcome.layout().copyServer().isEmpty()) {
            held = true;
            askedToStabilize = false;
        }
    }

    void stopHolding() {
        held = false;
    }

    /** Notes a report as soon as it is received. A rank brings its copy up to date before it reports its end. */
    void onReceived(Report report) {
        ending |=
                report instanceof Report.Exiting || report instanceof Report.Abort || report instanceof Report.Refusal;
        held &= !ending;
    }

    /** The JVM is gone, and all its reports have been received. */
    void onDisconnected() {
        droppingOutput = inScript && !ending && jvmLines.isProtected();
        measure(nowNs);
    }

    /** Whether a report depends on output that has been dropped. Threads run on while a JVM reports its crash. */
    boolean mustDrop(Report report) {
        return (droppingOutput || jvmLines.hasCrashed())
                && (report instanceof Report.AboutOutput || report instanceof Report.Exiting);
    }

    /** Passes on what may be shown before this report. A rank brings its copy up to date before a report about its output. */
    void drainBefore(Report report, Consumer<Event> events) {
        if (!held || report instanceof Report.AboutOutput) {
            drain(events);
        } else if (report instanceof Report.Stable) {
            take(OUT, awaitingCopy[OUT], events);
            take(ERR, awaitingCopy[ERR], events);
            askedToStabilize = false;
        }
        if (report instanceof Report.AboutOutput) {
            jvmLines.release();
        } else if (report instanceof Report.Exiting) {
            jvmLines.onExited();
        }
        pass(events);
    }

    /** Returns whether there was any output. */
    boolean poll(Consumer<Event> events, Runnable askToStabilize) {
        boolean busy = !held && drain(events);
        if (held && !askedToStabilize) {
            Arrays.setAll(awaitingCopy, pipe -> measured[pipe]);
            askedToStabilize = awaitingCopy[OUT] + awaitingCopy[ERR] > 0;
            if (askedToStabilize) {
                askToStabilize.run();
            }
        }
        jvmLines.advance(nowNs);
        pass(events);
        return busy;
    }

    /** Output that is still held is left to the replacement to print. Errors are not, since they may say why it has died. */
    void close(Consumer<Event> events) {
        droppingOutput |= held;
        take(OUT, MOST_BYTES, events);
        take(ERR, MOST_BYTES, events);
        jvmLines.release();
        pass(events);
        CloseHelper.quietCloseAll(streams);
    }

    private boolean drain(Consumer<Event> events) {
        Arrays.fill(awaitingCopy, 0);
        return take(OUT, measured[OUT], events) + take(ERR, measured[ERR], events) > 0;
    }

    private int take(int pipe, int limit, Consumer<Event> events) {
        int taken = 0;
        for (int count; taken < limit && (count = Math.min(limit - taken, available(pipe))) > 0; taken += count) {
            byte[] bytes = read(pipe, count);
            if (pipe == ERR) {
                pending.add(new Event.Output(peer, true, bytes));
            } else if (droppingOutput) {
                jvmLines.acceptAfterDeath(bytes);
            } else {
                jvmLines.accept(bytes, nowNs);
            }
            pass(events);
        }
        measured[pipe] = Math.max(0, measured[pipe] - taken);
        return taken;
    }

    private void pass(Consumer<Event> events) {
        for (Event event; (event = pending.poll()) != null; ) {
            events.accept(event);
        }
    }

    private byte[] read(int pipe, int count) {
        try {
            return streams[pipe].readNBytes(count);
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
