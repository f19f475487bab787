package vmpi.vprotocol.capture.strand;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.store.JournalWriter;

/** The saving thread's strand and the clock log, as a part of each checkpoint. */
public final class CaptureState {
    private final Capture capture;

    public CaptureState(Capture capture) {
        this.capture = capture;
    }

    public long endSetUp() {
        ClockLog clocks = clocks();
        return clocks == null ? 0 : clocks.logRuns();
    }

    public long end() {
        ClockLog clocks = clocks();
        return clocks == null ? 0 : clocks.withJournal(JournalWriter::end);
    }

    public Snapshot.Side save() {
        Strand strand = capture.strand();
        ClockLog clocks = clocks();
        long neededFrom = 0;
        long end = 0;
        if (clocks != null) {
            neededFrom =
                    Arrays.stream(strand.series).mapToLong(clocks::mark).min().orElseThrow();
            end = clocks.withJournal(JournalWriter::makeDurable);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            strand.write(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Snapshot.Side(neededFrom, end, bytes.toByteArray());
    }

    public void restore(Snapshot.Side saved) {
        Strand strand = capture.strand();
        try {
            strand.read(new DataInputStream(new ByteArrayInputStream(saved.state())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (Series series : strand.series) {
            series.position = saved.neededFrom();
        }
    }

    public void trim(long start, long to) {
        ClockLog clocks = clocks();
        if (clocks != null) {
            clocks.withJournal(writer -> {
                writer.trim(start, to);
                return writer.end();
            });
        }
    }

    private @Nullable ClockLog clocks() {
        return capture.hasClocks() ? capture.clocks() : null;
    }
}
