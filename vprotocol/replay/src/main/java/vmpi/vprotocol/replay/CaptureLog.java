package vmpi.vprotocol.replay;

import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.CaptureState;
import vmpi.vprotocol.checkpoint.Snapshot;

/** Makes a rank's {@link Capture} a part of its checkpoints. */
public final class CaptureLog implements SideLog {
    private final CaptureState state;

    public CaptureLog(Capture capture) {
        this.state = new CaptureState(capture);
    }

    @Override
    public long endSetUp() {
        return state.endSetUp();
    }

    @Override
    public long end() {
        return state.end();
    }

    @Override
    public Snapshot.Side save() {
        return state.save();
    }

    @Override
    public void restore(Snapshot.Side saved) {
        state.restore(saved);
    }

    @Override
    public void trim(long start, long to) {
        state.trim(start, to);
    }
}
