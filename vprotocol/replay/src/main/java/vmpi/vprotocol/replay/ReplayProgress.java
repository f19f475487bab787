package vmpi.vprotocol.replay;

import vmpi.control.Supervisor;
import vmpi.error.CallSite;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The course of one process's replay: from the top, through the jump to a checkpoint if there is one, to the end of the
 * logs, where the rank goes live. A rank's first process has empty logs, and goes live at once.
 */
final class ReplayProgress implements ThreadReplay.ReplayStatus {
    private static final long NO_JUMP = Long.MAX_VALUE;

    private final EngineParts parts;
    private final RankLog log;
    private final CallSequence calls;
    private final Supervisor supervisor;
    private final ThreadReplay threads;
    private final Recording live;
    private final Runnable onLive;
    private final boolean restarted;
    private final boolean offline;

    private boolean replaying;
    private long lastCallBeforeJump = NO_JUMP;
    private long skippedCalls;
    private long replayedMessages;

    /** @param onLive runs when the replay ends, before any other thread goes on */
    ReplayProgress(EngineParts parts, ThreadOrder order, Recording live, Runnable onLive) {
        this.parts = parts;
        this.log = parts.log();
        this.calls = parts.calls();
        this.supervisor = parts.below().supervisor();
        this.live = live;
        this.onLive = onLive;
        this.restarted = parts.below().directory().incarnation(log.rank()) > 0;
        this.offline = supervisor.isOfflineReplay();
        this.threads = order.replay(this);
    }

    @Override
    public boolean isOver() {
        return !replaying || (offline && isCaughtUp());
    }

    @Override
    public boolean isAtJump() {
        return calls.position() >= lastCallBeforeJump;
    }

    boolean isReplaying() {
        return replaying;
    }

    ThreadReplay threads() {
        return threads;
    }

    void start() {
        replaying = true;
        parts.below().host().holdArrivals(true);
        // A resumed job's ranks wait for each other in Init, so one that may get a demand awaits that in its first
        // call.
        if (parts.sent().mayGetDemand()) {
            threads.wakeNext();
        } else {
            goLiveIfCaughtUp();
        }
    }

    /** The program is in {@code Finalize}, and makes no more calls. */
    void stop() {
        if (replaying && !isCaughtUp()) {
            throw parts.divergence().found("it ends, where it had gone on to call " + calls.reached());
        }
    }

    void countMessage() {
        replayedMessages++;
    }

    /** The replay will {@link #jump} to a checkpoint, after this many calls. */
    void expectJumpAfter(long setUpCalls) {
        lastCallBeforeJump = setUpCalls;
    }

    boolean hasMissedJump() {
        return calls.position() > lastCallBeforeJump;
    }

    /** If a jump is expected, returns once other threads have made their calls of the set-up. */
    void awaitJump() {
        if (replaying && lastCallBeforeJump != NO_JUMP) {
            threads.awaitJump();
        }
    }

    /** Skips from the end of the set-up to a checkpoint. */
    void jump(Snapshot.Point from, Snapshot.Point to) {
        if (!parts.point().equals(from)) {
            throw parts.divergence()
                    .found("its set-up has not made the same calls, or sent the same messages, as before");
        }
        if (to.calls() > calls.reached()
                || to.payloads() > parts.sent().end()
                || to.events() > log.writer(Journal.EVENTS).end()) {
            throw new DamagedLogException("rank " + log.rank() + "'s logs are older than its checkpoint");
        }
        skippedCalls = to.calls() - from.calls();
        calls.jumpTo(to.calls(), to.callDigest());
        parts.sent().jumpTo(to.payloads(), to.payloadDigest());
        parts.events().jumpTo(to.events());
        lastCallBeforeJump = NO_JUMP;
    }

    /** An offline replay runs on to its next call, since what a rank does after its last one is often what matters. */
    void goLiveIfCaughtUp() {
        if (!offline && isCaughtUp() && !parts.sent().awaitDemand()) {
            goLive();
        } else {
            threads.wakeNext();
        }
    }

    /** Ends the replay. An offline replay has nobody to talk to, and ends its process instead. */
    void goLive() {
        requireLogsUsedUp();
        if (offline) {
            throw supervisor.abort(
                    0,
                    "rank " + log.rank() + " has reached the end of its log, after " + calls.reached() + " calls, in "
                            + CallSite.here() + ".");
        }
        parts.sent().onLive();
        replaying = false;
        onLive.run();
        threads.wakeNext();
        parts.below().gate().keepOrder(null);
        parts.state().files().onCaughtUp();
        parts.below().host().holdArrivals(false);
        if (restarted) {
            parts.received().onRecovered();
            supervisor.caughtUp(calls.position() - skippedCalls, replayedMessages);
            live.reportIfPastCrashPoint();
        }
    }

    private boolean isCaughtUp() {
        return lastCallBeforeJump == NO_JUMP
                && calls.position() >= calls.reached()
                && !parts.sent().isAhead()
                && !parts.events().isAhead();
    }

    private void requireLogsUsedUp() {
        if (parts.sent().isAhead()) {
            throw parts.divergence().found("it has not sent " + parts.sent().describeNext() + ", as it had by now");
        }
        if (parts.events().isAhead()) {
            throw new DamagedLogException("rank " + log.rank() + "'s ledger is older than its event log");
        }
    }
}
