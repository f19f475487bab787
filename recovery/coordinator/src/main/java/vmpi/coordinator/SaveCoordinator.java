package vmpi.coordinator;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import vmpi.control.Notice;
import vmpi.control.Report;

/**
 * Holds the rounds in which ranks save together. Each rank stops at its next point where it can save. One that is blocked in
 * a call says whom it waits for, and that rank is sent on to its following point. Once all have stopped, all save, and
 * then all go on.
 *
 * <p>If that takes too long, or some rank cannot take part, each saves when it can, and those checkpoints need not agree.
 */
final class SaveCoordinator {
    private static final long FIRST_PATIENCE_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long LAST_PATIENCE_NS = TimeUnit.SECONDS.toNanos(4);

    /** After a second round in a row that has timed out, the ranks run for so many times as long as they have waited. */
    private static final int REST_FACTOR = 50;

    /** After a signal, ranks have so long to begin their saves, and so long to finish them. */
    private static final long STOP_NS = TimeUnit.SECONDS.toNanos(5);

    private static final long LONGEST_STOP_NS = TimeUnit.SECONDS.toNanos(25);

    private enum Phase {
        IDLE,
        GATHERING,
        SAVING
    }

    private final Processes processes;
    private final JobState state;
    private final JobHosts hosts;
    private final CurrentJob job;

    /** The ranks that are not to go on after their save, and those of them that have saved. */
    private final Set<Integer> toHold = new TreeSet<>();

    private final Set<Integer> held = new TreeSet<>();

    /** The ranks whose current process takes part. */
    private final Set<Integer> members = new TreeSet<>();

    /** Those that have been called, and have neither saved nor declined. */
    private final Set<Integer> owing = new TreeSet<>();

    /** Those for which a round has waited in vain, and that have not saved since. */
    private final Set<Integer> late = new TreeSet<>();

    private final Set<Integer> stopped = new TreeSet<>();
    private final Set<Integer> writing = new TreeSet<>();
    /** Those that, where they last stopped, had seen a message after one that they had not received. */
    private final Set<Integer> withGaps = new TreeSet<>();

    /** Since the latest call: whom each blocked rank waits for. */
    private final Map<Integer, Integer> waiting = new TreeMap<>();

    /** Each rank's checkpoint in this round, in the last that was complete, and in the one before that. */
    private final Map<Integer, Long> saved = new TreeMap<>();

    private final Map<Integer, Long> agreed = new TreeMap<>();
    private Map<Integer, Long> agreedBefore = Map.of();

    private Phase phase = Phase.IDLE;
    private int call;
    private boolean callIsStale;
    private boolean anyHasStopped;
    private int turn;
    private boolean wanted;
    private boolean isLast;

    /** Whether no rank has gone since the saves of this round began. */
    private boolean isWhole;

    private long openedNs;
    private long patienceNs = FIRST_PATIENCE_NS;
    private long restNs;

    SaveCoordinator(Processes processes, JobState state, JobHosts hosts, CurrentJob job) {
        this.job = job;
        this.hosts = hosts;
        this.processes = processes;
        this.state = state;
    }

    /** Has every rank save soon. Returns false if none can. */
    boolean callRound() {
        wanted = !members.isEmpty();
        return wanted;
    }

    /** As {@link #callRound}, and ranks that have saved together do not go on. */
    boolean callLastRound() {
        isLast = true;
        toHold.clear();
        held.forEach(this::letGoOn);
        held.clear();
        return callRound();
    }

    /** Has every rank save soon, after which these do not go on. */
    void callRoundAndHold(Collection<Integer> peers) {
        peers.stream().filter(members::contains).forEach(toHold::add);
        // A round that is under way serves as well, and no further one could gather a rank that it holds.
        if (phase == Phase.IDLE && held.isEmpty() && !toHold.isEmpty()) {
            callRound();
        }
    }

    /** Whether a rank that is to be held has yet to save. */
    boolean awaitsAnyToHold() {
        return !held.containsAll(toHold);
    }

    /** Whether every rank that was called has saved, or has said that it cannot. */
    boolean isDone() {
        return !wanted && owing.isEmpty();
    }

    Map<Integer, Long> agreed() {
        return Map.copyOf(agreed);
    }

    /** Whether saves that a signal has asked for this long ago are still waited for. */
    boolean isWorthWaiting(long waitedNs) {
        return waitedNs < (writing.isEmpty() ? STOP_NS : LONGEST_STOP_NS);
    }

    /** Returns whether the report was about saving. */
    boolean onReport(int peer, Report report) {
        if (report instanceof Report.JoinsSaves) {
            members.add(peer);
        } else if (report instanceof Report.WantsSaves) {
            callRound();
        } else if (report instanceof Report.SaveLost lost) {
            if (agreed.getOrDefault(peer, 0L) == lost.checkpoint()) {
                agreed.clear();
                agreed.putAll(agreedBefore);
            }
        } else if (report instanceof Report.AtSavePoint point) {
            if (point.hasReceivedAllSeen()) {
                withGaps.remove(peer);
            } else {
                withGaps.add(peer);
            }
            onStopped(peer);
        } else if (report instanceof Report.Waiting blocked) {
            if (blocked.call() == call && !stopped.contains(peer)) {
                waiting.put(peer, blocked.peer());
            }
        } else if (report instanceof Report.Saved done) {
            onSaved(peer, done.checkpoint());
        } else {
            if (report instanceof Report.Finalized) {
                onGone(peer);
            }
            return false;
        }
        return true;
    }

    /** The peer's process has ended, or has finished with MPI. */
    void onGone(int peer) {
        List.of(members, owing, late, stopped, writing, toHold, held).forEach(peers -> peers.remove(peer));
        if (phase == Phase.SAVING) {
            isWhole = false;
            saved.remove(peer);
            endIfAllHaveSaved();
        }
    }

    /** The whole job has gone back, and the numbers of checkpoints will be used again. */
    void forgetAgreed() {
        agreedBefore = Map.of();
        agreed.clear();
        job.storage().ifPresent(storage -> storage.onAgreed(agreed()));
    }

    void advance(long nowNs) {
        if (phase == Phase.IDLE && (wanted || !stopped.isEmpty())) {
            open(nowNs);
        }
        if (phase != Phase.GATHERING) {
            return;
        }
        if (!state.runsOnly(members) || !owing.containsAll(members)) {
            letStoppedSave(Phase.IDLE);
        } else if (stopped.containsAll(members)) {
            patienceNs = FIRST_PATIENCE_NS;
            restNs = 0;
            saved.clear();
            isWhole = true;
            letStoppedSave(Phase.SAVING);
        } else if (!anyHasStopped && !isLast) {
            // Nobody loses time yet.
            openedNs = nowNs;
        } else if (nowNs - openedNs > (isLast ? LAST_PATIENCE_NS : patienceNs)) {
            restNs = patienceNs == FIRST_PATIENCE_NS ? 0 : nowNs + REST_FACTOR * patienceNs;
            patienceNs *= 2;
            members.stream().filter(peer -> !stopped.contains(peer)).forEach(late::add);
            letStoppedSave(Phase.IDLE);
        } else {
            sendOnThoseAwaited();
        }
    }

    private void open(long nowNs) {
        boolean rests = restNs != 0 && nowNs - restNs < 0 && !wanted;
        // A rank that has reached no save point since a round timed out is unlikely to reach one in this.
        boolean isHopeless = !stopped.containsAll(late) && !isLast && toHold.isEmpty();
        wanted = false;
        openedNs = nowNs;
        phase = Phase.GATHERING;
        owing.addAll(members);
        callRunning();
        if (rests || isHopeless) {
            letStoppedSave(Phase.IDLE);
        }
    }

    private void onStopped(int peer) {
        if (phase != Phase.GATHERING && owing.contains(peer) && !wanted) {
            saveNow(peer, false);
        } else {
            stopped.add(peer);
            anyHasStopped = true;
            callIsStale = true;
        }
    }

    private void onSaved(int peer, long checkpoint) {
        owing.remove(peer);
        late.remove(peer);
        if (writing.remove(peer) && phase == Phase.SAVING) {
            saved.put(peer, checkpoint);
            endIfAllHaveSaved();
        } else {
            letGoOn(peer);
        }
    }

    private void endIfAllHaveSaved() {
        if (writing.isEmpty()) {
            phase = Phase.IDLE;
            if (isWhole && !saved.containsValue(0L)) {
                agreedBefore = agreed();
                agreed.putAll(saved);
                job.storage().ifPresent(storage -> storage.onAgreed(agreed()));
            }
            if (!isLast || wanted) {
                saved.keySet().forEach(this::letGoOn);
            }
        }
    }

    private void letGoOn(int peer) {
        if (toHold.contains(peer)) {
            held.add(peer);
        } else if (members.contains(peer) && state.isAlive(peer)) {
            processes.notify(peer, new Notice.SaveOver());
        }
    }

    /** What a blocked rank said before another stopped may be out of date, so it is asked again. */
    private void sendOnThoseAwaited() {
        if (!callIsStale && !stopped.isEmpty() && stopped.size() + waiting.size() == members.size()) {
            List<Integer> candidates = List.copyOf(stopped);
            for (int awaited : waiting.values()) {
                int peer = awaited >= 0 ? awaited : candidates.get(Math.floorMod(turn++, candidates.size()));
                if (stopped.remove(peer)) {
                    processes.notify(peer, new Notice.Granted());
                }
            }
            callIsStale = true;
        }
        if (callIsStale) {
            callRunning();
        }
    }

    private void callRunning() {
        callIsStale = false;
        waiting.clear();
        Notice notice = new Notice.SaveCalled(++call);
        members.stream().filter(peer -> !stopped.contains(peer)).forEach(peer -> processes.notify(peer, notice));
    }

    private void letStoppedSave(Phase next) {
        phase = next;
        boolean coversAllSeen = next == Phase.SAVING && Collections.disjoint(stopped, withGaps);
        stopped.forEach(peer -> saveNow(peer, coversAllSeen));
        stopped.clear();
        anyHasStopped = false;
    }

    private void saveNow(int peer, boolean coversAllSeen) {
        writing.add(peer);
        long toKeep = job.storage()
                .map(storage -> storage.pinnedCheckpoints().get(peer))
                .orElse(agreed.getOrDefault(peer, 0L));
        // After the last round, or on another host, nobody would notice a power cut.
        processes.notify(peer, new Notice.SaveNow(toKeep, coversAllSeen, isLast || hosts.areMany()));
    }
}
