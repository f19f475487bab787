package vmpi.vprotocol.log;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.agrona.DirectBuffer;
import vmpi.vprotocol.store.PackedHead;

/**
 * The head of a logged event; reusable. An event is either a <em>match</em> of a receive with a message, which may
 * happen inside any call, or the <em>outcome</em> of the call itself, or a <em>turn</em>, which says that another thread
 * or task makes this call than made the last. A call that finds nothing has no outcome. A <em>reminder</em> is no part of the history, and only
 * tells the sender of a synchronous message whether that has matched. Little-endian.
 *
 * <pre>
 *  0-7   the call's position, from 1, in the rank's sequence of calls
 *  8-11  digest of the calls so far
 * 12     code of the call
 * 13     flags: 1 a match, 2 of a wildcard receive, 4 of a synchronous message;
 *        8 a turn, 16 that suspends the call before it, 32 that resumes a suspended call; 64 a reminder
 * 14-15  zero
 * 16-19  a match, a reminder or a probe: the source;  an any call: the index
 * 20-27  a match, a reminder or a probe: the message's number;  a turn: the strand's id;  a cancel: 1 if it only asks for a send back
 * 28-35  a match: the receive's number
 * </pre>
 *
 * The entry's body holds the indices of a some call, as 32-bit integers, or the result of {@code once}.
 */
public final class EventRecord {
    public static final int BYTES = PackedHead.BYTES;

    /** The number in the outcome of a cancel: it has withdrawn its request, or it is about to ask for its send back. */
    public static final int CANCEL_WINS = 0;

    public static final int CANCEL_ASKS = 1;

    private static final int POSITION = 0;
    private static final int DIGEST = 8;
    private static final int CALL = 12;
    private static final int FLAGS = 13;
    private static final int PEER = 16;
    private static final int NUMBER = 20;
    private static final int RECEIVE = 28;
    private static final int MATCH = 1;
    private static final int WILDCARD = 2;
    private static final int SYNCHRONOUS = 4;
    private static final int TURN = 8;
    private static final int SUSPENDS = 16;
    private static final int RESUMES = 32;
    private static final int REMINDER = 64;

    public long position;
    public int digest;
    public Call call = Call.SEND;
    public boolean match;
    public boolean wildcard;
    public boolean synchronous;
    public boolean reminder;
    public boolean turn;

    /** Whether the call before this turn was still blocked. */
    public boolean suspends;

    /** Whether this turn ends a call that began at an earlier position. */
    public boolean resumes;

    public int peerOrIndex;
    public long number;
    public long receive;

    public PackedHead encode(PackedHead head) {
        int ofMatch = (match ? MATCH : 0)
                | (wildcard ? WILDCARD : 0)
                | (synchronous ? SYNCHRONOUS : 0)
                | (reminder ? REMINDER : 0);
        int ofTurn = (turn ? TURN : 0) | (suspends ? SUSPENDS : 0) | (resumes ? RESUMES : 0);
        return head.set(
                position,
                PackedHead.join(digest, call.code() | (ofMatch | ofTurn) << Byte.SIZE),
                PackedHead.join(peerOrIndex, (int) number),
                PackedHead.join((int) (number >>> Integer.SIZE), (int) receive),
                (int) (receive >>> Integer.SIZE));
    }

    public EventRecord decode(DirectBuffer head) {
        position = head.getLong(POSITION, LITTLE_ENDIAN);
        digest = head.getInt(DIGEST, LITTLE_ENDIAN);
        call = Call.of(head.getByte(CALL));
        match = (head.getByte(FLAGS) & MATCH) != 0;
        wildcard = (head.getByte(FLAGS) & WILDCARD) != 0;
        synchronous = (head.getByte(FLAGS) & SYNCHRONOUS) != 0;
        reminder = (head.getByte(FLAGS) & REMINDER) != 0;
        turn = (head.getByte(FLAGS) & TURN) != 0;
        suspends = (head.getByte(FLAGS) & SUSPENDS) != 0;
        resumes = (head.getByte(FLAGS) & RESUMES) != 0;
        peerOrIndex = head.getInt(PEER, LITTLE_ENDIAN);
        number = head.getLong(NUMBER, LITTLE_ENDIAN);
        receive = head.getLong(RECEIVE, LITTLE_ENDIAN);
        return this;
    }

    /** Whether it depends on timing. The match of a synchronous message with a named source does not. */
    public boolean isChoice() {
        return match ? wildcard : turn || (!reminder && call != Call.ONCE);
    }

    public boolean isOutcome() {
        return !match && !turn && !reminder;
    }

    /** Whether it names a message, by {@link #peerOrIndex} and {@link #number}. */
    public boolean namesMessage() {
        return match || reminder || (!turn && (call == Call.PROBE || call == Call.IPROBE));
    }

    @Override
    public String toString() {
        if (turn) {
            return "strand " + Long.toHexString(number) + (resumes ? " resumed its " : " came next, with ") + call;
        }
        String message = "message " + number + " from rank " + peerOrIndex;
        if (reminder) {
            return "a save found synchronous " + message + (match ? " received" : " unreceived");
        } else if (match) {
            return (wildcard ? "wildcard " : "") + "receive " + receive + " matched "
                    + (synchronous ? "synchronous " : "") + message;
        }
        return call
                + switch (call) {
                    case PROBE, IPROBE -> " saw " + message;
                    case WAIT_ANY, TEST_ANY -> " completed request " + peerOrIndex;
                    case CANCEL -> number == CANCEL_ASKS ? " asked for its send back" : " won";
                    case ONCE -> " had its effect";
                    default -> " completed";
                };
    }
}
