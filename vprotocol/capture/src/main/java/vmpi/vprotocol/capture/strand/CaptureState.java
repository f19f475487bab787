package vmpi.vprotocol.capture.strand;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.store.JournalWriter;

/** The strands and the clock log, as a part of each checkpoint. */
public final class CaptureState {
    private final Capture capture;
    private final Prelude prelude;

    public CaptureState(Capture capture) {
        this.capture = capture;
        this.prelude = capture.prelude();
    }

    public long endSetUp() {
        prelude.begin();
        return capture.flushClocks();
    }

    public long end() {
        ClockLog clocks = capture.clocksIfAny();
        return clocks == null ? 0 : clocks.withJournal(JournalWriter::end);
    }

    public Snapshot.Side save() {
        prelude.onSaveCall();
        Strand own = capture.strand();
        List<Strand> saved = new ArrayList<>(capture.strands().setUpThreads());
        saved.removeIf(strand -> strand.id() == own.id() || strand.isUnused());
        saved.add(own);
        Map<Long, byte[]> states = new TreeMap<>();
        ClockLog clocks = capture.clocksIfAny();
        long neededFrom = 0;
        long end = 0;
        if (clocks == null) {
            saved.forEach(strand -> states.put(strand.id(), strand.savedState()));
        } else {
            neededFrom = clocks.mark(saved, states);
            end = clocks.withJournal(JournalWriter::makeDurable);
        }
        return new Snapshot.Side(
                neededFrom,
                end,
                prelude.describe(requireNonNull(states.remove(own.id())), states)
                        .encode());
    }

    public void restore(Snapshot.Side saved) {
        prelude.beginBeforeJump(SavedStrands.decode(saved.state()));
    }

    public void trim(long start, long to) {
        ClockLog clocks = capture.clocksIfAny();
        if (clocks != null) {
            clocks.withJournal(writer -> {
                writer.trim(Math.max(start, prelude.keptUntil()), to);
                return writer.end();
            });
        }
    }
}
