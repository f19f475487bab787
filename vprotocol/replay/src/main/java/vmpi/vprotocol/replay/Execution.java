package vmpi.vprotocol.replay;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.control.Report;
import vmpi.control.SaveRounds;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.pml.HostObserver;
import vmpi.pml.Interposer;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.image.Images;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;

/**
 * One process's run through its rank's history: {@link Replaying} all that earlier processes did, and then
 * {@link Recording}. Every call lies between {@link #begin} and {@link #end}. The switch to recording happens once, and
 * may come in the middle of a call.
 */
public final class Execution {

    private final EngineParts parts;
    private final CallSequence calls;
    private final Recording recording;
    private final EventReplay eventReplay;
    private final ReplayProgress progress;
    private final RetainedCheckpoints retained;
    private final Checkpointing checkpointing;
    private final @Nullable Imaging imaging;

    private ExecutionMode mode;
    private Runnable onWildcard = () -> {};

    private Execution(EngineParts parts, LoggingPolicy policy) {
        this.parts = parts;
        this.calls = parts.calls();
        ThreadOrder threads = policy.openThreadOrder(parts);
        this.recording = new Recording(parts, threads);
        this.mode = recording;
        this.eventReplay = new EventReplay(parts);
        this.progress = new ReplayProgress(parts, threads, recording, () -> mode = recording);
        Interposer.Below below = parts.below();
        below.host().observe(new HostEvents(policy.logsWildcards()));
        parts.log().copies().guardWith(below.gate());
        below.gate().visit(parts.log().copies()::stabilize);
        this.retained = new RetainedCheckpoints(parts, progress, threads);
        this.checkpointing = new Checkpointing(parts, progress, threads, retained);
        Images images = parts.state().images();
        this.imaging = images == null ? null : new Imaging(parts, progress, threads, retained, images);
    }

    /**
     * Takes over the host, and returns the PML to use in its place. It may throw what {@link RankLog#writer} does.
     */
    public static DamageBoundary open(Interposer.Below below, ProtectedState state, LoggingPolicy policy) {
        Execution execution = new Execution(EngineParts.open(below, state, policy), policy);
        DamageBoundary boundary = new DamageBoundary(policy.newPml(execution), state.log());
        below.gate().keepOrder(boundary.around(execution.progress.threads()));
        return boundary;
    }

    public Interposer.Below below() {
        return parts.below();
    }

    /** Where a protocol logs the outcome of a live choice. */
    public Recording recording() {
        return recording;
    }

    /** Where a protocol finds the outcome of a replayed choice. */
    public EventReplay eventReplay() {
        return eventReplay;
    }

    /** Runs {@code action} whenever a receive from any source is started. */
    public void onWildcard(Runnable action) {
        onWildcard = action;
    }

    /** Has each image hold a protocol's own {@code state}, which a restore gives to {@code onRestore}. */
    public void keepInImages(Supplier<long[]> state, Consumer<long[]> onRestore) {
        if (imaging != null) {
            imaging.keep(state, onRestore);
        }
    }

    /** Starts a call, whose arguments are summed up in one number. */
    public void begin(Call call, long arguments) {
        mode.begin(call, arguments);
    }

    /**
     * In a replay, applies the matches that happened inside the current call, and goes live if the log ends before the
     * call does. Afterwards {@link #isReplaying} says where the call's outcome comes from.
     */
    public void applyLog() {
        mode.applyLog();
    }

    public boolean isReplaying() {
        return mode instanceof Replaying;
    }

    /** Ends the call, and makes its outcome stable. */
    public void end() {
        mode.end();
        calls.publish();
        if (calls.mayMiss()) {
            parts.log().copies().onMiss();
        }
    }

    /** The rank is about to do something that its logs will not describe. In a replay that is a divergence. */
    public void cannotReplay(String what, String advice) {
        mode.cannotReplay(what, advice);
    }

    /** The current mode. Any step of a call may end the replay, so ask again for each step. */
    ExecutionMode mode() {
        return mode;
    }

    /** See {@link Ledger#revision}. */
    boolean isRevised() {
        return parts.log().ledger().revision() > 0;
    }

    Checkpointer checkpointer() {
        return checkpointing;
    }

    void start() {
        parts.state().files().onInit();
        parts.received().applyRestarts();
        below().gate().visit(parts.sent()::start);
        calls.readLedger();
        mode = new Replaying(parts, eventReplay, progress, recording);
        progress.start();
        if (imaging != null) {
            imaging.start();
        }
        below().supervisor().showStatus(this::status);
    }

    void stop() {
        progress.stop();
        retained.stop();
        if (imaging != null) {
            imaging.stop();
        }
    }

    void dump(StringBuilder out) {
        out.append(isReplaying() ? "  replaying" : "  live");
        out.append(", at call ").append(calls.position());
        out.append("; payload log at byte ").append(parts.sent().position());
        out.append(", event log at byte ").append(parts.events().position());
        out.append("; watching the logs of ")
                .append(parts.received().watchedPeers())
                .append(" peers\n");
    }

    /** Another thread asks, so the count of calls may lag. */
    private Report.Status status() {
        Snapshot newest = retained.newest();
        RankLog log = parts.log();
        return new Report.Status(
                calls.position(),
                log.retainedBytes(),
                log.writtenBytes(),
                newest == null ? 0 : newest.sequence(),
                retained.newestBytes(),
                newest == null ? 0 : newest.now().calls(),
                checkpointing.obstacle() + (imaging == null ? "" : imaging.obstacle()),
                log.unreplayable());
    }

    /** Passes on what happens inside the host, below the calls. */
    private final class HostEvents implements HostObserver {
        private final Ledger ledger = parts.log().ledger();
        private final SentMessages sent = parts.sent();
        private final ReceivedMessages received = parts.received();
        private final SaveRounds rounds = below().supervisor().saveRounds();
        private final boolean logsWildcards;

        HostEvents(boolean logsWildcards) {
            this.logsWildcards = logsWildcards;
        }

        @Override
        public boolean onSend(Header message, Region payload) {
            return mode.onSend(message, payload);
        }

        @Override
        public boolean onArrival(Header message) {
            return received.onArrival(message);
        }

        @Override
        public void onRider(int peer, long run, int offset, byte[] bytes, int length) {
            received.onRider(peer, run, offset, bytes, length);
        }

        @Override
        public int onWildcard(Operation receive) {
            onWildcard.run();
            return mode.onWildcard(receive);
        }

        /** The match of a synchronous message is always logged, so that its sender can look it up after a crash. */
        @Override
        public void onMatch(Operation receive, Header message) {
            ledger.raise(Ledger.Count.SEEN, message.peer, message.number + 1);
            mode.onMatch(receive, message, message.synchronous || (logsWildcards && receive.peer() == Pml.ANY_SOURCE));
        }

        /** A replay leaves the ledger alone, which may hold a later answer that its peer has yet to read. */
        @Override
        public void onWithdrawal(int peer, long number, boolean withdrawn) {
            if (!isReplaying()) {
                ledger.setVerdict(peer, number, withdrawn);
            }
        }

        @Override
        public boolean wasWithdrawn(int peer, long number) {
            return received.wasWithdrawn(peer, number);
        }

        @Override
        public void onGap(int peer, long number) {
            while (below().host().arrived(peer) < number) {
                received.deliverNext(peer);
            }
        }

        @Override
        public void fetch(Header message, Region into) {
            if (!retained.skipped().fetch(message, into)) {
                received.fetch(message, into);
            }
        }

        @Override
        public boolean isAtHand(Header message) {
            return received.isAtHand(message);
        }

        @Override
        public boolean onIdle() {
            if (received.applyRestarts() || received.poll() || sent.useIdleTime()) {
                return true;
            }
            if (rounds.isCalled()) {
                rounds.onIdle(below().host().awaitedPeer());
                if (imaging != null) {
                    imaging.onIdle();
                }
            }
            return false;
        }
    }
}
