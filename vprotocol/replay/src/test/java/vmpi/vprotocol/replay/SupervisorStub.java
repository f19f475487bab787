package vmpi.vprotocol.replay;

import java.util.ArrayList;
import java.util.List;
import vmpi.control.Supervisor;

/** Stands in for {@code mpirun}. It notes what it is told, and throws {@link Ended} where a process would end. */
public final class SupervisorStub implements Supervisor {
    /** The process has ended, with this report. */
    public static final class Ended extends Error {
        private static final long serialVersionUID = 1;

        Ended(String report) {
            super(report);
        }
    }

    private final List<String> told = new ArrayList<>();
    private final boolean offline;

    SupervisorStub(boolean offline) {
        this.offline = offline;
    }

    List<String> told() {
        return told;
    }

    @Override
    public void warn(String text) {
        told.add(text);
    }

    @Override
    public void caughtUp(long calls, long messages) {
        told.add("caught up at call " + calls + " with " + messages + " messages");
    }

    @Override
    public void passed() {
        told.add("passed");
    }

    @Override
    public void unprotected(String warning, int appliedEpoch) {
        told.add(warning);
    }

    @Override
    public boolean isOfflineReplay() {
        return offline;
    }

    @Override
    public Error replayFailed(String report) {
        throw new Ended("fallback: " + report);
    }

    @Override
    public Error abort(int status, String report) {
        throw new Ended("status " + status + ": " + report);
    }
}
