package vmpi.sim;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Judges a job by what its programs saw and what its user was shown. It reads no log. */
final class Oracle {
    /** Counts of messages, by peer. */
    record Channels(List<Long> sent, List<Long> seen) {}

    private final Plan plan;
    private final Tally tally;
    private final List<History> histories = new ArrayList<>();
    private final Set<Trouble> planted = EnumSet.noneOf(Trouble.class);
    private final Map<List<Long>, Channels> checkpoints = new HashMap<>();
    private Map<Integer, Long> agreed = Map.of();
    private boolean forgiving;
    private boolean loneCheckpoints;

    Oracle(Plan plan, Tally tally) {
        this.plan = plan;
        this.tally = tally;
        for (int rank = 0; rank < plan.ranks(); rank++) {
            histories.add(new History(rank));
        }
        startAfresh();
    }

    History history(int rank) {
        return histories.get(rank);
    }

    /** From now on this may cause a fallback. */
    void planted(Trouble trouble) {
        tally.count("planted " + trouble);
        // After a restart of the whole job, or other damage, a checkpoint may have none before it.
        boolean spareLost = loneCheckpoints || forgiving;
        planted.add(trouble == Trouble.DAMAGED_CHECKPOINT && spareLost ? Trouble.DAMAGED_LOG : trouble);
    }

    /** Logs have been lost, so ranks may go other ways than before. They must still agree with each other and the output. */
    void forgive() {
        forgiving = true;
        histories.forEach(History::forgive);
    }

    void onJobRestarted(String reason, boolean fromCheckpoints) {
        Trouble cause = planted.stream()
                .filter(trouble -> trouble.explains(reason)
                        || (trouble == Trouble.INTERRUPTED_RESTART && reason.contains("standard output")))
                .findFirst()
                .orElseThrow(() -> new AssertionError("survivors are rolled back for no planted cause: " + reason));
        tally.count("fallbacks for " + cause);
        tally.count(fromCheckpoints ? "job restarts from checkpoints" : "job restarts from the top");
        histories.forEach(history -> history.rewind(fromCheckpoints));
        loneCheckpoints = fromCheckpoints;
        if (!fromCheckpoints) {
            startAfresh();
        }
    }

    void onSaved(int rank, long checkpoint, Channels channels) {
        checkpoints.put(List.of((long) rank, checkpoint), channels);
    }

    /** In checkpoints that are said to agree, no rank has seen a message that its sender has yet to send. */
    void checkAgreed(Map<Integer, Long> claimed) {
        if (!claimed.equals(agreed) && !claimed.isEmpty()) {
            tally.count("rounds of saves that agree");
            List<Channels> cut = IntStream.range(0, plan.ranks())
                    .mapToObj(rank -> checkpoints.get(List.of((long) rank, claimed.get(rank))))
                    .toList();
            for (int sender = 0; sender < cut.size(); sender++) {
                for (int receiver = 0; receiver < cut.size(); receiver++) {
                    if (cut.get(receiver).seen().get(sender)
                            > cut.get(sender).sent().get(receiver)) {
                        throw new AssertionError("the checkpoints " + claimed + " do not agree: " + cut);
                    }
                }
            }
        }
        agreed = claimed;
    }

    void checkFinishedJob(Screen screen) {
        for (int rank = 0; rank < plan.ranks(); rank++) {
            new Matching(histories, rank, !forgiving).check();
            screen.check(rank, history(rank));
        }
    }

    void checkFiles(Volume volume) {
        new FileModel(volume.original).check(histories, volume.tree());
    }

    /** A job may stop only where planted trouble has taken what its files would be undone from. */
    void checkStoppedJob(String message) {
        Trouble cause = Stream.of(Trouble.POWER_CUT, Trouble.DAMAGED_LOG, Trouble.FULL_DISK)
                .filter(planted::contains)
                .filter(trouble -> plan.files()
                        && message.contains("cannot be restarted")
                        && Stream.of(Volume.WORK, "undo log", "'s undo", "no space left")
                                .anyMatch(message::contains))
                .findFirst()
                .orElseThrow(() -> new AssertionError("the job has failed: " + message));
        tally.count("jobs stopped over files for " + cause);
    }

    private void startAfresh() {
        forgiving = false;
        planted.clear();
        Stream.of(Trouble.CHOICE, Trouble.TINY_QUOTA, Trouble.FULL_DISK)
                .filter(plan::has)
                .forEach(planted::add);
    }
}
