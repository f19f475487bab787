package vmpi.vdump;

import java.io.IOException;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.job.JobHistory;
import vmpi.job.Milestone;

/** Turns a job's milestones into what each rank was doing when. Times are milliseconds since the first. */
final class RankActivity {
    enum Kind {
        RUN("running"),
        REPLAY("replaying"),
        DOWN("down"),
        CHECKPOINT("checkpoint"),
        CRASH("crash"),
        FAILURE("failure");

        final String label;

        Kind(String label) {
            this.label = label;
        }

        boolean isMoment() {
            return compareTo(CHECKPOINT) >= 0;
        }
    }

    record Span(int rank, Kind kind, long fromMs, long toMs, String detail) {}

    private final JobView job;
    private final LongSummaryStatistics times = new LongSummaryStatistics();

    RankActivity(JobView job) throws IOException {
        this.job = job;
        JobHistory.forEachMilestone(job.folder(), milestone -> times.accept(milestone.epochMs()));
        if (times.getCount() == 0 || job.isLive()) {
            times.accept(System.currentTimeMillis());
        }
    }

    long lengthMs() {
        return Math.max(1, times.getMax() - times.getMin());
    }

    /** An end that a start follows is a crash, and one that is the rank's last is a failure unless its status is 0. */
    void forEach(Consumer<Span> spans) throws IOException {
        @Nullable Milestone[] open = new Milestone[job.ranks()];
        JobHistory.forEachMilestone(job.folder(), next -> {
            int rank = next.rank();
            if (rank >= open.length || next.epochMs() > times.getMax()) {
                return;
            }
            if (next.kind() == Milestone.Kind.CHECKPOINT) {
                spans.accept(new Span(rank, Kind.CHECKPOINT, at(next), at(next), ""));
            } else {
                close(open[rank], next, spans);
                open[rank] = next;
            }
        });
        for (Milestone last : open) {
            if (last != null && last.kind() != Milestone.Kind.END) {
                spans.accept(new Span(last.rank(), activity(last), at(last), lengthMs(), ""));
            } else if (last != null && last.value() != 0) {
                spans.accept(new Span(last.rank(), Kind.FAILURE, at(last), at(last), "status " + last.value()));
            }
        }
    }

    private void close(@Nullable Milestone last, Milestone next, Consumer<Span> spans) {
        int rank = next.rank();
        if (last == null) {
            // A script's rank starts before its job has a folder.
            if (next.kind() != Milestone.Kind.START) {
                spans.accept(new Span(rank, Kind.RUN, 0, at(next), ""));
            }
            return;
        }
        String detail = next.kind() == Milestone.Kind.LIVE ? next.value() + " calls" : "";
        spans.accept(new Span(rank, activity(last), at(last), Math.max(at(last), at(next)), detail));
        if (last.kind() == Milestone.Kind.END) {
            spans.accept(new Span(rank, Kind.CRASH, at(last), at(last), "status " + last.value()));
        }
    }

    private static Kind activity(Milestone since) {
        if (since.kind() == Milestone.Kind.END) {
            return Kind.DOWN;
        }
        return since.kind() == Milestone.Kind.START && since.value() > 0 ? Kind.REPLAY : Kind.RUN;
    }

    private long at(Milestone milestone) {
        return milestone.epochMs() - times.getMin();
    }
}
