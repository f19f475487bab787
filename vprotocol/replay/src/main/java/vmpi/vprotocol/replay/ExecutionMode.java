package vmpi.vprotocol.replay;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Header;
import vmpi.pml.HostObserver;
import vmpi.pml.Operation;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.vprotocol.log.Call;

/**
 * One of the two ways to make a call: {@link Recording} makes it on the host and logs it, and {@link Replaying} takes
 * it from the logs. The calls that are not listed here are the same in both, or are choices, which a protocol makes.
 */
interface ExecutionMode {
    /** Gives the calling thread the next position in the sequence of calls. In a replay it may have to wait for that. */
    void begin(Call call, long arguments);

    /** As {@link Execution#applyLog}. */
    void applyLog();

    /** The current call has its outcome, and is about to be published in the ledger. */
    void end();

    /** The current call is about to send a message of this length. */
    void prepareSend(long length);

    void send(Region data, int peer, int tag, long context, SendMode mode);

    void recv(Region into, int peer, int tag, long context, Envelope outcome);

    /** A blocking probe of one peer. This and the next four methods come after {@link #applyLog}. */
    void probe(int peer, int tag, long context, Envelope outcome);

    void progress();

    void waitFor(PmlRequest request);

    void waitAll(@Nullable PmlRequest[] requests, int count);

    byte[] once(Supplier<byte[]> action);

    /** As {@link HostObserver#onSend}. */
    boolean onSend(Header message, Region payload);

    /** As {@link HostObserver#onWildcard}. */
    int onWildcard(Operation receive);

    /** As {@link HostObserver#onMatch}; {@code logged} says whether matches of this kind are in the event log. */
    void onMatch(Operation receive, Header message, boolean logged);

    /** As {@link Execution#cannotReplay}. */
    void cannotReplay(String what, String advice);
}
