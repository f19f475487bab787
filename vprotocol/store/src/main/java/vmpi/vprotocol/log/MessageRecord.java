package vmpi.vprotocol.log;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import vmpi.memory.Element;
import vmpi.pml.Header;
import vmpi.vprotocol.store.JournalReader;

/**
 * The head of a logged message, whose payload is the entry's body. Little-endian.
 *
 * <pre>
 *  0-3   peer
 *  4-7   tag
 *  8-15  context
 * 16-23  number on its channel
 * 24-27  digest of all earlier entries, which outlives their trimming
 * 28     1 if synchronous
 * 29     code of the payload's element, or 8 for serialised objects
 * 30-35  zero
 * </pre>
 */
public final class MessageRecord {
    public static final int BYTES = 36;

    private static final int PEER = 0;
    private static final int TAG = 4;
    private static final int CONTEXT = 8;
    private static final int NUMBER = 16;
    private static final int DIGEST = 24;
    private static final int SYNCHRONOUS = 28;
    private static final int ELEMENT = 29;

    private MessageRecord() {}

    public static void encode(MutableDirectBuffer head, Header message, int digest) {
        head.putInt(PEER, message.peer, LITTLE_ENDIAN);
        head.putInt(TAG, message.tag, LITTLE_ENDIAN);
        head.putLong(CONTEXT, message.context, LITTLE_ENDIAN);
        head.putLong(NUMBER, message.number, LITTLE_ENDIAN);
        head.putInt(DIGEST, digest, LITTLE_ENDIAN);
        head.putByte(SYNCHRONOUS, (byte) (message.synchronous ? 1 : 0));
        head.putByte(ELEMENT, (byte) message.contentCode);
    }

    /** Describes the reader's current entry. Its locator is the entry's position. */
    public static Header decode(JournalReader reader, Header message) {
        DirectBuffer head = reader.head();
        message.peer = head.getInt(PEER, LITTLE_ENDIAN);
        message.tag = head.getInt(TAG, LITTLE_ENDIAN);
        message.context = head.getLong(CONTEXT, LITTLE_ENDIAN);
        message.number = head.getLong(NUMBER, LITTLE_ENDIAN);
        message.synchronous = head.getByte(SYNCHRONOUS) != 0;
        message.contentCode = Byte.toUnsignedInt(head.getByte(ELEMENT));
        message.length = reader.bodyLength();
        message.locator = reader.position();
        return message;
    }

    public static int digest(JournalReader reader) {
        return reader.head().getInt(DIGEST, LITTLE_ENDIAN);
    }

    public static Element element(JournalReader reader) {
        return Element.of(reader.head().getByte(ELEMENT));
    }
}
