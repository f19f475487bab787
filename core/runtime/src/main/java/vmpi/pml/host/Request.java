package vmpi.pml.host;

import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Header;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.pml.Withdrawal;

/** A send, a receive or a blocking probe. It comes from {@link Requests}, which alone changes its state. */
final class Request implements Operation {
    enum Kind {
        SEND,
        RECEIVE,
        PROBE
    }

    final Region data = new Region();
    final Envelope envelope = new Envelope();

    /** What the caller asked for; the number is the one that {@link Operation#number} describes. */
    final Header asked = new Header();

    /** The offered or announced message whose payload a receive is taking in. */
    final Header offer = new Header();

    Kind kind = Kind.SEND;
    boolean active;
    boolean freed;
    boolean reported;
    boolean posted;

    /** Whether a send is over the eager limit, and has not been granted. */
    boolean ungranted;

    /** Whether a send has been asked back, and its receiver's answer is awaited. */
    boolean withdrawing;

    /** The bytes that a rendezvous moves, and how many of them it has. */
    long wanted;

    long moved;

    /** The source under which a receive is posted, and its neighbours among those with the same pattern. */
    int postedSource;

    @Nullable
    Request next;

    @Nullable
    Request previous;

    @Override
    public Envelope envelope() {
        return envelope;
    }

    @Override
    public boolean isSend() {
        return kind == Kind.SEND;
    }

    @Override
    public boolean isComplete() {
        return !active;
    }

    @Override
    public int peer() {
        return asked.peer;
    }

    @Override
    public long number() {
        return asked.number;
    }

    @Override
    public boolean isReported() {
        return reported;
    }

    @Override
    public void markReported() {
        reported = true;
    }

    @Override
    public String toString() {
        String what = switch (kind) {
            case SEND -> (asked.synchronous ? "synchronous send" : "send") + " of " + asked.length + " bytes to ";
            case RECEIVE -> "receive from ";
            case PROBE -> "probe for a message from ";
        };
        return what + describe(asked);
    }

    static String describe(Header header) {
        String peer = header.peer == Pml.ANY_SOURCE ? "any rank" : "rank " + header.peer;
        if (Withdrawal.is(header)) {
            return peer + ", to cancel a send";
        }
        if (header.context % 2 != 0) {
            return peer + ", inside a collective (tag " + header.tag + ")";
        }
        return peer + ", " + (header.tag == Pml.ANY_TAG ? "any tag" : "tag " + header.tag);
    }
}
