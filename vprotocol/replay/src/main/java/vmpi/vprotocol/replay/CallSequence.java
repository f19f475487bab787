package vmpi.vprotocol.replay;

import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.Ledger;

/**
 * The rank's sequence of calls: its position, and a digest of the calls with their arguments. Tests and probes that
 * find nothing can number millions, so they are counted here and logged nowhere else.
 */
public final class CallSequence {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final Ledger ledger;
    private long reached;
    private int reachedDigest;
    private long position;
    private int digest;

    /** Storing the {@link Call} itself would cost a garbage collector barrier, at worst a fence. */
    private int code;

    private boolean inCall;

    CallSequence(Ledger ledger) {
        this.ledger = ledger;
        readLedger();
    }

    /** Finds how far earlier processes have got. It comes before the first call. */
    void readLedger() {
        reached = ledger.calls();
        reachedDigest = ledger.callDigest();
    }

    /** Gives this call the next position. */
    public void begin(Call call, long arguments) {
        code = call.code();
        position++;
        digest = digestWith(call, arguments);
        inCall = true;
    }

    /** What the digest would be if this call began now. */
    public int digestWith(Call next, long arguments) {
        return (int) ((((digest + arguments) * MIX + next.code()) * MIX) >>> 32);
    }

    /** Whether the call at this position has not ended. */
    public boolean isInCall() {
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

    public long position() {
        return position;
    }

    int digest() {
        return digest;
    }

    public Call call() {
        return Call.of(code);
    }

    /** As {@link Call#mayMiss}, of the current call. */
    boolean mayMiss() {
        return Call.mayMiss(code);
    }

    /** The last call that an earlier process finished. */
    long reached() {
        return reached;
    }

    /** Whether this is the call {@link #reached}, and the calls so far differ from the earlier process's. */
    boolean differsAtReached() {
        return position == reached && digest != reachedDigest;
    }
}
