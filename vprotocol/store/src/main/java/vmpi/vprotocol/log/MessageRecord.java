package vmpi.vprotocol.log;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.util.List;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import vmpi.memory.Element;
import vmpi.memory.Region;
import vmpi.pml.Header;
import vmpi.pml.HostState;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.PackedHead;

/**
 * The head of a logged message, whose payload is the entry's body. Little-endian.
 *
 * <pre>
 *  0-3   peer
 *  4-7   tag
 *  8-15  context
 * 16-23  number on its channel
 * 24-27  digest of all earlier entries, which outlives their trimming; in the journal "held", of this one too
 * 28     1 if synchronous
 * 29     code of the payload's element, or 8 for serialised objects
 * 30-31  0, or n for the nth repeat of an entry
 * 32-35  0, or the length of a repeat's payload
 * </pre>
 *
 * A <em>repeat</em> has no body. It follows the entry that has its payload, or an earlier repeat of that.
 */
public final class MessageRecord {
    public static final int BYTES = PackedHead.BYTES;

    private static final int PEER = 0;
    private static final int TAG = 4;
    private static final int CONTEXT = 8;
    private static final int NUMBER = 16;
    private static final int DIGEST = 24;
    private static final int SYNCHRONOUS = 28;
    private static final int ELEMENT = 29;
    private static final int REPEAT = 30;
    private static final int REPEATED_LENGTH = 32;
    private static final int SHORTEST_REPEATED = 256;

    private MessageRecord() {}

    /** Whether a message can be the next repeat of a payload that has had so many, and is worth it. */
    public static boolean mayRepeat(Header message, int repeats) {
        return message.length >= SHORTEST_REPEATED
                && message.length <= Integer.MAX_VALUE
                && repeats < Character.MAX_VALUE;
    }

    /** {@code repeat} is 0 for a message whose entry has its payload. */
    public static PackedHead encode(PackedHead head, Header message, int digest, int repeat) {
        int kind = (message.synchronous ? 1 : 0) | message.contentCode << Byte.SIZE | repeat << Short.SIZE;
        return head.set(
                PackedHead.join(message.peer, message.tag),
                message.context,
                message.number,
                PackedHead.join(digest, kind),
                repeat == 0 ? 0 : (int) message.length);
    }

    /** Describes the reader's current entry. Its locator is the position of the entry that has its payload. */
    public static Header decode(JournalReader reader, Header message) {
        DirectBuffer head = reader.head();
        message.peer = head.getInt(PEER, LITTLE_ENDIAN);
        message.tag = head.getInt(TAG, LITTLE_ENDIAN);
        message.context = head.getLong(CONTEXT, LITTLE_ENDIAN);
        message.number = head.getLong(NUMBER, LITTLE_ENDIAN);
        message.synchronous = head.getByte(SYNCHRONOUS) != 0;
        message.contentCode = Byte.toUnsignedInt(head.getByte(ELEMENT));
        message.length = length(reader);
        message.locator = locator(reader);
        return message;
    }

    /** Of the current message's payload. */
    public static long length(JournalReader reader) {
        return repeat(reader) == 0 ? reader.bodyLength() : reader.head().getInt(REPEATED_LENGTH, LITTLE_ENDIAN);
    }

    /** Copies as much of the current message's payload as fits. */
    public static void readPayload(JournalReader reader, Region into) {
        long own = moveToPayload(reader);
        reader.readBody(into);
        reader.seek(own);
    }

    /** As {@link JournalReader#copyBody}, for the current message's payload. */
    public static void copyPayload(JournalReader reader, long start, Consumer<Region> out) {
        long own = moveToPayload(reader);
        reader.copyBody(start, out);
        reader.seek(own);
    }

    public static void verifyPayload(JournalReader reader) {
        long own = moveToPayload(reader);
        reader.verifyBody();
        reader.seek(own);
    }

    /** The position of the first message to {@code peer} from {@code from} on, as {@link JournalReader#skim} finds it. */
    public static long skimTo(JournalReader reader, long from, int peer) {
        return reader.skim(from, PEER, peer);
    }

    public static int digest(JournalReader reader) {
        return reader.head().getInt(DIGEST, LITTLE_ENDIAN);
    }

    /** The digest that follows on {@code digest} after an entry with this checksum. */
    public static int nextDigest(int digest, int checksum) {
        return digest * 31 + checksum;
    }

    /** The digest that includes the current entry, which it reads whole. */
    public static int digestAfter(JournalReader reader) {
        reader.verifyBody();
        return nextDigest(digest(reader), reader.checksum());
    }

    /** Appends the reader's current message to another journal, with its payload, and with this peer and digest. */
    public static void copy(JournalReader reader, int peer, int digest, JournalWriter target) {
        Header message = decode(reader, new Header());
        Region body = Region.of(new long[Math.toIntExact(message.length / Long.BYTES + 1)])
                .narrow(0, message.length);
        readPayload(reader, body);
        message.peer = peer;
        target.append(encode(new PackedHead(), message, digest, 0), body);
    }

    /** Where a journal of messages must be cut so that it holds none that a rank with these channels has yet to send. */
    public static long endOfSent(JournalReader reader, List<HostState.Channel> channels) {
        Header message = new Header();
        for (long position = 0; reader.seek(position); position = reader.next()) {
            if (decode(reader, message).peer >= channels.size()
                    || message.number >= channels.get(message.peer).sent()) {
                return reader.position();
            }
        }
        return reader.end();
    }

    public static Element element(JournalReader reader) {
        return Element.of(reader.head().getByte(ELEMENT));
    }

    private static int repeat(JournalReader reader) {
        return reader.head().getChar(REPEAT, LITTLE_ENDIAN);
    }

    private static long locator(JournalReader reader) {
        int repeat = repeat(reader);
        return repeat == 0
                ? reader.position()
                : reader.position() - (repeat - 1) * reader.entryBytes(0) - reader.entryBytes(length(reader));
    }

    /** Returns the position that it has left. */
    private static long moveToPayload(JournalReader reader) {
        long own = reader.position();
        long locator = locator(reader);
        if (!reader.seek(locator) || reader.position() != locator) {
            throw new DamagedLogException(
                    "the payload of the message at byte " + own + " of a log has been trimmed away");
        }
        return own;
    }
}
