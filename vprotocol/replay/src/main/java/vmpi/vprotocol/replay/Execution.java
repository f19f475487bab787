package vmpi.vprotocol.replay;

import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.error.CallSite;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Gate;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.HostObserver;
import vmpi.pml.Interposer;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.Strands;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * One process's run through its rank's history: first a replay of all that earlier processes did, then live. Every
 * call lies between {@link #begin} and {@link #end}, and asks {@link #replay} which of the two it is.
 *
 * <p>The replay covers the calls that were finished. The call after them may have left a send or matches in the logs;
 * those are applied, and then it goes on live. So do the calls that other threads were blocked in: see {@link Turns}.
 */
public final class Execution {
    /**
     * What differs between the protocols.
     *
     * @param likelyCauses what most often makes a replay diverge, as a list in words
     */
    public record Policy(boolean logsWildcards, String likelyCauses) {}

    public static final String ADVICE = "Use -Dmpi.vprotocol=pessimist, which logs such choices.";

    private static final long NO_JUMP = Long.MAX_VALUE;

    final CallSequence timeline;
    final PayloadLog payloads;
    final EventLog events;
    final PeerLogs peerLogs;
    final LogRoom room;
    FileState files = FileState.NONE;

    private final Host host;
    private final RankLog log;
    private final Ledger ledger;
    private final Supervisor supervisor;
    private final boolean logsWildcards;
    private final boolean restarted;
    private final boolean alone;
    private final Channels channels;
    private final Replay replay;
    private final Divergence divergence;
    private final Gate gate;

    /** Null if the order of threads is not logged. */
    private @Nullable Turns turns;

    /** Null unless that order is being replayed. */
    private @Nullable TurnReplay turnReplay;

    /** The strand that ended the set-up. */
    private long restorerId;

    private long lastCallBeforeJump = NO_JUMP;
    private boolean replaying;
    private boolean aboutToPass;
    private boolean replayable = true;
    private long replayedMessages;

    /** Takes over the host. It may throw what {@link RankLog#writer} does. */
    public Execution(Interposer.Below below, RankLog log, Policy policy) {
        this.host = below.host();
        this.log = log;
        this.ledger = log.ledger();
        this.supervisor = below.supervisor();
        this.logsWildcards = policy.logsWildcards();
        this.restarted = below.directory().incarnation(log.rank()) > 0;
        this.alone = supervisor.replaysAlone();
        this.timeline = new CallSequence(ledger);
        this.gate = below.gate();
        this.divergence = new Divergence(log.rank(), timeline, supervisor, policy.likelyCauses());
        this.payloads = new PayloadLog(log, divergence);
        this.events = new EventLog(log, timeline);
        this.peerLogs = new PeerLogs(log.disk(), log.rank(), host);
        this.room = new LogRoom(below, log, peerLogs);
        this.channels = new Channels(host, below.directory(), log, peerLogs);
        this.replay = new Replay(host, log, timeline, events, peerLogs, divergence);
        host.observe(new Observer());
        log.copies().guardWith(below.gate());
        below.gate().visit(log.copies()::stabilize);
        gate.onOverlap(() -> cannotReplay("has threads that race inside MPI", ADVICE));
    }

    /** Logs and replays the order in which these strands make their calls. It comes before the first call. */
    public void logTurnsOf(Strands strands) {
        turns = new Turns(strands, timeline, events);
        gate.onOverlap(() -> {});
    }

    /** Starts a call, whose arguments are summed up in one number. */
    public void begin(Call call, long arguments) {
        if (turnReplay != null) {
            turnReplay.awaitCall(call, arguments);
        }
        channels.applyRestarts();
        advance(call, arguments, false);
        if (aboutToPass) {
            reportIfPast();
        }
    }

    /** The replay, if the current call is replayed. A receive is posted before this is asked. */
    public @Nullable Replay replay() {
        if (!replaying) {
            return null;
        }
        replay.applyMatches();
        while (turnReplay != null && turnReplay.suspendsCall()) {
            awaitResumption(turnReplay);
        }
        if (!replaying) {
            return null;
        }
        if (timeline.position() <= timeline.reached() || replay.due() != null) {
            return replay;
        }
        goLive();
        return null;
    }

    /** Ends the call, and makes its outcome stable. */
    public void end() {
        if (replaying && replay() != null) {
            endReplayedCall();
        } else {
            resume();
        }
        timeline.publish();
    }

    /** Logs that the current call found something. */
    public void logOutcome(int peerOrIndex, long number) {
        resume();
        events.logOutcome(peerOrIndex, number, EventLog.NO_BODY);
    }

    public void logOutcome(Region body) {
        resume();
        events.logOutcome(0, 0, body);
    }

    /** The current call is about to have an effect outside MPI. */
    void stabilize() {
        log.copies().stabilize();
    }

    /** The program has been shown a message, which a replay may therefore ask for. */
    public void probed(Envelope message) {
        ledger.raise(Ledger.Count.SEEN, message.peer(), message.number() + 1);
    }

    /** The rank is about to do something that its logs will not describe. */
    public void cannotReplay(String what, String advice) {
        if (replaying) {
            throw replay.diverged("it " + what + ", which a replay cannot repeat");
        }
        if (replayable) {
            replayable = false;
            log.cannotReplay("rank " + log.rank() + " " + what + " (" + CallSite.here() + ")", advice);
        }
    }

    void start() {
        files.onInit();
        channels.applyRestarts();
        replaying = true;
        host.holdArrivals(true);
        if (turns != null) {
            turnReplay = new TurnReplay(turns, timeline, replay, gate, new Course(), ledger.startedMs());
            gate.keepOrder(turnReplay);
        }
        goLiveIfCaughtUp();
    }

    void stop() {
        if (replaying && !isCaughtUp()) {
            throw replay.diverged("it ends, where it had gone on to call " + timeline.reached());
        }
    }

    /** The current call is about to send. If it had not got that far, the replay ends here. */
    void prepareSend(long length) {
        if (replaying && !payloads.isAhead()) {
            replay();
        }
        if (!replaying) {
            room.makeFor(length);
        }
    }

    /** Returns a view of the same data that stays valid if the call has to wait for its turn. */
    Region keep(Region view) {
        return gate.isOutOfTurn() ? new Region().wrap(view) : view;
    }

    /** Another thread that is blocked inside a call; null if there is none, or if turns are not logged. */
    Turns.@Nullable Blocked blocked() {
        return turns == null ? null : turns.blocked();
    }

    /** The calling thread is about to end the set-up. */
    void endSetUp() {
        if (turns != null) {
            restorerId = turns.callerId();
        }
        if (turnReplay != null && lastCallBeforeJump != NO_JUMP) {
            turnReplay.awaitJump();
        }
    }

    /** A later process may start from here. */
    void onSave() {
        if (turns != null) {
            turns.forgetHolderUnless(restorerId);
        }
    }

    Snapshot.Point point() {
        return new Snapshot.Point(
                timeline.position(), timeline.digest(), payloads.position(), payloads.digest(), events.position());
    }

    /** The replay will {@link #jump} to a checkpoint, after this many calls. */
    void expectJumpAfter(long calls) {
        lastCallBeforeJump = calls;
    }

    void jump(Snapshot.Point from, Snapshot.Point to) {
        if (!point().equals(from)) {
            throw replay.diverged("its set-up has not made the same calls, or sent the same messages, as before");
        }
        if (to.calls() > timeline.reached()
                || to.payloads() > log.writer(Journal.PAYLOADS).end()
                || to.events() > log.writer(Journal.EVENTS).end()) {
            throw log.damaged(new DamagedLogException("rank " + log.rank() + "'s logs are older than its checkpoint"));
        }
        timeline.jumpTo(to.calls(), to.callDigest());
        payloads.jumpTo(to.payloads(), to.payloadDigest());
        events.jumpTo(to.events());
        lastCallBeforeJump = NO_JUMP;
        if (turns != null) {
            turns.take();
        }
        goLiveIfCaughtUp();
    }

    boolean isReplaying() {
        return replaying;
    }

    /** A rank that is alone runs on to its next call, since what it does after its last one is often what matters. */
    private void goLiveIfCaughtUp() {
        if (!alone && isCaughtUp()) {
            goLive();
        } else if (turnReplay != null) {
            turnReplay.wakeNext();
        }
    }

    /** Gives the calling thread the next position. */
    private void advance(Call call, long arguments, boolean resumes) {
        if (replaying) {
            advanceInReplay(call, arguments);
        } else if (turns == null || turns.isHolder()) {
            timeline.begin(call, arguments);
        } else {
            turns.log(call, arguments, resumes);
        }
    }

    private void advanceInReplay(Call call, long arguments) {
        if (turns != null && !turns.isHolder()) {
            turns.take();
        }
        timeline.begin(call, arguments);
        if (timeline.position() > lastCallBeforeJump) {
            throw replay.diverged("its set-up makes more calls than before");
        }
        replay.takeTurn();
    }

    /** A live call has stopped blocking. If others were made meanwhile, it ends at a position of its own. */
    private void resume() {
        if (turns != null && turns.isSuspended()) {
            advance(turns.suspendedCall(), Turns.RESUMED, true);
            if (aboutToPass) {
                reportIfPast();
            }
        }
    }

    /** A call that was still blocked when the log ended waits for the end of the replay, and goes on live. */
    private void awaitResumption(TurnReplay order) {
        Call call = timeline.call();
        order.awaitResumption();
        if (replaying) {
            advanceInReplay(call, Turns.RESUMED);
            replay.applyMatches();
        }
    }

    private boolean isCaughtUp() {
        return lastCallBeforeJump == NO_JUMP
                && timeline.position() >= timeline.reached()
                && !payloads.isAhead()
                && !events.isAhead();
    }

    void dump(StringBuilder out) {
        out.append(replaying ? "  replaying" : "  live").append(", at call ").append(timeline.position());
        out.append("; payload log at byte ").append(payloads.position());
        out.append(", event log at byte ").append(events.position());
        out.append("; watching the logs of ").append(channels.watchedCount()).append(" peers\n");
    }

    private void endReplayedCall() {
        EventRecord unused = replay.due();
        if (unused != null) {
            throw replay.diverged("it makes no use of the outcome where " + unused);
        }
        if (timeline.differsAtReached()) {
            throw replay.diverged("this call, or one before it, is not the one that it had made");
        }
        goLiveIfCaughtUp();
    }

    private void goLive() {
        try {
            if (payloads.isAhead()) {
                throw replay.diverged("it has not sent " + payloads.describeNext() + ", as it had by now");
            }
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
        if (events.isAhead()) {
            throw log.damaged(new DamagedLogException("rank " + log.rank() + "'s ledger is older than its event log"));
        }
        if (alone) {
            throw supervisor.abort(
                    0,
                    "rank " + log.rank() + " has reached the end of its log, after " + timeline.reached()
                            + " calls, in " + CallSite.here() + ".");
        }
        replaying = false;
        if (turnReplay != null) {
            turnReplay.wakeNext();
            turnReplay = null;
            gate.keepOrder(null);
        }
        files.onCaughtUp();
        host.holdArrivals(false);
        if (restarted) {
            channels.watchAll();
            supervisor.caughtUp(timeline.position(), replayedMessages);
            reportIfPast();
        }
    }

    /** The rank died in or before the call after the last that it had finished. */
    private void reportIfPast() {
        aboutToPass = timeline.position() <= timeline.reached();
        if (!aboutToPass) {
            supervisor.passed();
        }
    }

    private final class Course implements TurnReplay.Course {
        @Override
        public boolean isOver() {
            return !replaying || (alone && isCaughtUp());
        }

        @Override
        public boolean isAtJump() {
            return timeline.position() >= lastCallBeforeJump;
        }

        @Override
        public void onOtherThreads() {
            files.onOtherThreads();
        }

        @Override
        public void onStandIn() {
            divergence.suspect("its threads came in another order, as they may if they hold a Java lock across an MPI"
                    + " call, or take their work from a shared queue");
        }
    }

    private final class Observer implements HostObserver {
        @Override
        public boolean onSend(Header message, Region payload) {
            try {
                if (!replaying) {
                    payloads.append(message, payload);
                    return true;
                }
                payloads.check(message, payload);
                return false;
            } catch (DamagedLogException e) {
                throw log.damaged(e);
            }
        }

        @Override
        public int onWildcard(Operation receive) {
            if (!logsWildcards) {
                cannotReplay("receives from any source", ADVICE);
            }
            return replaying ? replay.sourceFor(receive) : Pml.ANY_SOURCE;
        }

        @Override
        public void onMatch(Operation receive, Header message) {
            ledger.raise(Ledger.Count.SEEN, message.peer, message.number + 1);
            boolean logged = message.synchronous || (logsWildcards && receive.peer() == Pml.ANY_SOURCE);
            if (replaying) {
                replayedMessages++;
                if (logged) {
                    replay.checkMatch(receive, message);
                }
            } else if (logged) {
                events.logMatch(receive, message);
            }
        }

        @Override
        public void onGap(int peer, long number) {
            try {
                while (host.arrived(peer) < number) {
                    peerLogs.deliverNext(peer);
                }
            } catch (DamagedLogException e) {
                throw log.damaged(e);
            }
        }

        @Override
        public void fetch(Header message, Region into) {
            try {
                peerLogs.fetch(message, into);
            } catch (DamagedLogException e) {
                throw log.damaged(e);
            }
        }

        @Override
        public boolean onIdle() {
            try {
                return channels.applyRestarts() || channels.poll() || payloads.useIdleTime();
            } catch (DamagedLogException e) {
                throw log.damaged(e);
            }
        }
    }
}
