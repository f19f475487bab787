package vmpi.vprotocol.replay;

import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.Ledger;

/**
 * The rank's sequence of calls: its position, and a digest of the calls with their arguments. Calls that find nothing
 * come by the million and leave no other trace.
 */
final class CallSequence {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final Ledger ledger;
    private final long reached;
    private final int reachedDigest;
    private long position;
    private int digest;
    private Call call = Call.SEND;
    private boolean inCall;

    CallSequence(Ledger ledger) {
        this.ledger = ledger;
        this.reached = ledger.calls();
        this.reachedDigest = ledger.callDigest();
    }

    void begin(Call call, long arguments) {
        this.call = call;
        position++;
        digest = digestWith(call, arguments);
        inCall = true;
    }

    /** The digest once this call has begun. */
    int digestWith(Call next, long arguments) {
        return (int) ((((digest + arguments) * MIX + next.code()) * MIX) >>> 32);
    }

    /** Whether the call at this position has not ended. */
    boolean isInCall() {
        return inCall;
    }

    /** Makes the current call's outcome stable. The stored position never goes back. */
    void publish() {
        inCall = false;
        if (position > reached) {
            ledger.setCalls(position, digest);
        }
    }

    void jumpTo(long position, int digest) {
        this.position = position;
        this.digest = digest;
    }

    long position() {
        return position;
    }

    int digest() {
        return digest;
    }

    Call call() {
        return call;
    }

    /** The last call that an earlier process finished. */
    long reached() {
        return reached;
    }

    boolean differsAtReached() {
        return position == reached && digest != reachedDigest;
    }
}
