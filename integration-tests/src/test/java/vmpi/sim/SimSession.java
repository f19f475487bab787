package vmpi.sim;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import vmpi.control.Report;
import vmpi.control.Session;
import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.name.Directory;

/** A simulated process's membership of its job. The simulator itself places the kills and finds the deadlocks. */
record SimSession(SimProcess process, Directory directory, Settings settings) implements Session {
    @Override
    public Supervisor supervisor() {
        return process.link;
    }

    @Override
    public int localSize() {
        return (int)
                IntStream.range(0, directory.size()).filter(directory::isLocal).count();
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
        process.link.ask(new Report.Initialized());
        process.phase = SimProcess.Phase.LIVE;
    }

    @Override
    public void finalized() {
        process.link.tell(new Report.Finalized());
    }

    @Override
    public void stalled(long activity, Supplier<String> pending) {}
}
