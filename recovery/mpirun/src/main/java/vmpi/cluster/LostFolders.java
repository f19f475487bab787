package vmpi.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Removes the logs that lost hosts have been left with, once those hosts can be reached again. */
final class LostFolders implements AutoCloseable {
    private static final Duration LAST_TRY = Duration.ofSeconds(2);

    private final RemoteCommand command;
    private final Duration period;
    private final Set<ClusterHost> lost = new CopyOnWriteArraySet<>();
    private final Set<ClusterHost> cleared = new CopyOnWriteArraySet<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    LostFolders(RemoteCommand command, Duration period) {
        this.command = command;
        this.period = period;
    }

    /** The host's ranks have their logs elsewhere now. The first try waits, since the whole job may be about to stop. */
    void add(ClusterHost host) {
        if (!host.logFolder.isEmpty()) {
            lost.add(host);
            tryLater(host);
        }
    }

    /**
     * The job is over. A host that was cut off may have written more after it was cleared, so all are tried once more.
     * Returns those that have never answered.
     */
    List<ClusterHost> finish() {
        close();
        lost.parallelStream().forEach(host -> clear(host, LAST_TRY));
        return lost.stream().filter(host -> !cleared.contains(host)).toList();
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void tryLater(ClusterHost host) {
        var unused = timer.schedule(
                () -> {
                    if (!clear(host, period)) {
                        tryLater(host);
                    }
                },
                period.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private boolean clear(ClusterHost host, Duration patience) {
        try {
            Process removal = command.on(host.name, "rm -rf -- \"$1\"", List.of(host.logFolder))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                removal.getOutputStream().close();
                if (removal.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS) && removal.exitValue() == 0) {
                    cleared.add(host);
                }
            } finally {
                removal.destroy();
            }
        } catch (IOException | InterruptedException e) {
            // It is tried again, or named when the job ends.
        }
        return cleared.contains(host);
    }
}
