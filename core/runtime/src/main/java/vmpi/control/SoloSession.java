package vmpi.control;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.name.Roster;

/** A job of one rank that no {@code mpirun} started, as when an IDE runs the program. */
final class SoloSession implements Session, Supervisor {
    private final Stalls stalls = new Stalls();
    private final Directory directory = new Roster(0, 1, new int[1], 0, false);
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    @Override
    public Settings settings() {
        return Settings.of(System.getProperties());
    }

    @Override
    public Directory directory() {
        return directory;
    }

    @Override
    public Supervisor supervisor() {
        return this;
    }

    @Override
    public int localSize() {
        return 1;
    }

    @Override
    public Optional<Path> sharedMemory() {
        return Optional.empty();
    }

    @Override
    public Optional<Path> logFolder() {
        return Optional.empty();
    }

    @Override
    public long chaosCall() {
        return 0;
    }

    @Override
    public void chaosPoint() {}

    @Override
    public void initialized(boolean threadMultiple) {
        stalls.setThreadMultiple(threadMultiple);
    }

    @Override
    public void finalized() {}

    @Override
    public void stalled(long activity, Supplier<String> pending) {
        Optional<Report.Stalled> stall = stalls.report(0, activity, pending);
        if (stall.isPresent()) {
            throw abort(
                    1, "deadlock: rank 0, the only one, waits in " + stall.get().description());
        }
    }

    @Override
    public void warn(String text) {
        if (warned.add(text)) {
            System.err.println("vmpi: " + text);
        }
    }

    @Override
    public void caughtUp(long calls, long messages) {}

    @Override
    public void unprotected(String warning, int appliedEpoch) {
        warn(warning);
    }

    @Override
    public Error replayFailed(String report) {
        throw abort(1, report);
    }

    @Override
    public Error abort(int status, String report) {
        System.out.flush();
        warn(report);
        Runtime.getRuntime().halt(status);
        return new AssertionError("halt returned");
    }
}
