package vmpi.coordinator;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.control.Notice;
import vmpi.control.Report;

/**
 * How an offline replay differs from a job: one rank runs, nothing is recorded or restarted, and the replay ends where the
 * rank or its log does. It stands in front of an unprotected {@link Controller}, which handles all else.
 */
public final class OfflineReplayRules {
    private final Controller controller;
    private final JobHosts hosts;
    private final int rank;
    private final Supplier<Notice.Classes> classes;
    private Report.@Nullable Exiting exiting;

    /** {@code classes} gives the class files that the rank loaded in the job. */
    public OfflineReplayRules(Controller controller, JobHosts hosts, int rank, Supplier<Notice.Classes> classes) {
        this.controller = controller;
        this.hosts = hosts;
        this.rank = rank;
        this.classes = classes;
    }

    public void start() {
        controller.startOnly(rank);
    }

    /** Takes the place of {@link Controller#onEvent}. */
    public void onEvent(Event event, long nowNs) {
        if (event instanceof Event.Ended ended) {
            onEnded(ended.status());
        }
        // A script goes on after its JVM has died, as it would without mpirun.
        boolean handled = event instanceof Event.Disconnected
                || (event instanceof Event.Reported reported && onReport(reported.report()));
        if (!handled) {
            controller.onEvent(event, nowNs);
        }
    }

    private boolean onReport(Report report) {
        if (report instanceof Report.AskClasses) {
            answer(classes.get());
        } else if (report instanceof Report.ResumeOutput) {
            controller.tell("rank " + rank + " goes on from its oldest checkpoint, since the logs have been trimmed.");
            answer(new Notice.Granted());
        } else if (report instanceof Report.Exiting exit) {
            exiting = exit;
        } else if (report instanceof Report.Abort abort) {
            end(abort.status(), abort.text());
        } else if (report instanceof Report.Refusal refusal) {
            end(1, refusal.text());
        } else if (report instanceof Report.ReplayFailed failure) {
            end(1, failure.text());
        } else if (report instanceof Report.Spawn || report instanceof Report.Exchange) {
            end(1, "the replay ends here: an offline replay cannot spawn processes or use ports.");
        } else {
            // A rank that waits for a thread which the debugger holds is not deadlocked.
            return report instanceof Report.Stalled;
        }
        return true;
    }

    private void onEnded(int processStatus) {
        Report.Exiting exit = Objects.requireNonNullElse(exiting, new Report.Exiting(processStatus, "ended"));
        int status = exit.status() == Report.Exiting.UNKNOWN ? processStatus : exit.status() & 0xFF;
        end(status, "rank " + rank + " " + exit.how() + ", which ends its replay with status " + status + ".");
    }

    private void end(int status, String text) {
        if (controller.isRunning()) {
            controller.end(status, text);
        }
    }

    private void answer(Notice notice) {
        hosts.order(rank, new Order.Notify(rank, notice));
    }
}
