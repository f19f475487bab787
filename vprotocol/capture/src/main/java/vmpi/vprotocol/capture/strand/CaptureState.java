package vmpi.vprotocol.capture.strand;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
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
        capture.strands().endSetUp(false);
        ClockLog clocks = clocks();
        return clocks == null ? 0 : clocks.flush();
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
            neededFrom = clocks.mark(strand.allSeries());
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
        try {
            // Under sender-based, format 1 has no strand.
            if (saved.state().length > 0) {
                capture.strand().read(new DataInputStream(new ByteArrayInputStream(saved.state())));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        capture.strands().endSetUp(true);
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
