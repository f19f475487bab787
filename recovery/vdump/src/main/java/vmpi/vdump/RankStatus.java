package vmpi.vdump;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import vmpi.control.Report;
import vmpi.job.JobHistory;
import vmpi.job.Milestone;
import vmpi.job.StatusBoard;

/**
 * How well one rank is protected just now.
 *
 * @param checkpointAgeMs negative if it has no checkpoint
 * @param workMs for how long it has run since its checkpoint, or its start: the most that a replay takes
 */
record RankStatus(int rank, String state, StatusBoard.Entry said, long checkpointAgeMs, long workMs) {
    private static final StatusBoard.Entry SILENT =
            new StatusBoard.Entry("", new Report.Status(0, 0, 0, 0, 0, 0, "", ""), 0, 0);

    static List<RankStatus> of(JobView job) throws IOException {
        Map<Integer, StatusBoard.Entry> board = StatusBoard.read(job.folder());
        List<Life> lives = IntStream.range(0, job.ranks())
                .mapToObj(rank -> new Life(board.getOrDefault(rank, SILENT).savedMs()))
                .toList();
        JobHistory.forEachMilestone(job.folder(), milestone -> {
            if (milestone.rank() < lives.size()) {
                lives.get(milestone.rank()).add(milestone);
            }
        });
        lives.forEach(life -> life.addLastSaveIfBefore(Long.MAX_VALUE));
        boolean live = job.isLive();
        long nowMs = System.currentTimeMillis();
        List<RankStatus> all = new ArrayList<>();
        for (Life life : lives) {
            StatusBoard.Entry said = board.getOrDefault(all.size(), SILENT);
            boolean saved = said.status().checkpoint() > 0 && life.savedMs > 0;
            long workMs = life.workMs + (live && life.state.equals("running") ? nowMs - life.sinceMs : 0);
            String state = live || life.state.equals("finished") ? life.state : "stopped";
            all.add(new RankStatus(all.size(), state, said, saved ? Math.max(0, nowMs - life.savedMs) : -1, workMs));
        }
        return all;
    }

    long bytesPerSecond() {
        return state.equals("running") ? said.bytesPerSecond() : 0;
    }

    long callsToReplay() {
        return Math.max(0, said.status().calls() - said.status().checkpointCalls());
    }

    boolean recoversAlone() {
        return said.status().unreplayable().isEmpty();
    }

    /** A rank's milestones, summed up. */
    private static final class Life {
        String state = "starting";
        long sinceMs;
        long savedMs;
        long workMs;

        /** The history of a long job lacks most saves. */
        private final long lastSaveMs;

        Life(long lastSaveMs) {
            this.lastSaveMs = lastSaveMs;
        }

        void addLastSaveIfBefore(long epochMs) {
            if (sinceMs < lastSaveMs && lastSaveMs < epochMs) {
                add(new Milestone(lastSaveMs, 0, Milestone.Kind.CHECKPOINT, 0));
            }
        }

        void add(Milestone milestone) {
            addLastSaveIfBefore(milestone.epochMs());
            workMs += state.equals("running") ? milestone.epochMs() - sinceMs : 0;
            sinceMs = milestone.epochMs();
            state = switch (milestone.kind()) {
                case START -> milestone.value() > 0 ? "replaying" : "running";
                case LIVE, CHECKPOINT -> "running";
                case END -> milestone.value() == 0 ? "finished" : "down";
            };
            if (milestone.kind() == Milestone.Kind.CHECKPOINT) {
                savedMs = milestone.epochMs();
                workMs = 0;
            }
        }
    }
}
