package vmpi.pml.host;

import vmpi.btl.Fragment;
import vmpi.btl.Lane;
import vmpi.memory.Region;
import vmpi.pml.Header;

/**
 * The header words of a fragment.
 *
 * <pre>
 *               word 0                                 word 1    word 2   word 3           word 4
 * EAGER, OFFER  tag (high), content, synchronous, type context   number   length           locator
 * ANNOUNCE      tag (high), content, type              context   number   length           locator
 * PIECE         type                                             number   position
 * GRANT         type                                             number   bytes wanted
 * DATA          type                                             number   position
 * ACKNOWLEDGE   type                                             number
 * TAKEN         type                                             number
 * CREDIT        type                                                      bytes consumed
 * VERDICT       type                                             number   1 if withdrawn
 * RIDER         type                                             key      position
 * </pre>
 *
 * A message's digest lies in the bits that these leave: eight above its content code, and twenty above its locator. The locator's top six
 * bits are in word 0, above the flag for synchronous.
 */
final class Wire {
    /** A message with its payload. */
    static final int EAGER = 0;

    /** A message without its payload, which follows a grant. */
    static final int OFFER = 1;

    /** An eager message that is too long for one fragment. Its pieces follow unasked, before any other message. */
    static final int ANNOUNCE = 2;

    /** A piece of an announced payload. */
    static final int PIECE = 3;

    /** An offer has matched. */
    static final int GRANT = 4;

    /** A piece of a granted payload. */
    static final int DATA = 5;

    /** A send needs nothing more: it has matched, or is a standard one whose payload the receiver gets elsewhere. */
    static final int ACKNOWLEDGE = 6;

    /** Eager messages have left the receiver's memory. */
    static final int CREDIT = 7;

    /** The answer to a {@link vmpi.pml.Withdrawal}. It comes ahead of that one's acknowledgement. */
    static final int VERDICT = 8;
    /** An offer has matched, and the receiver takes the payload from the sender's log. */
    static final int TAKEN = 9;

    /** A piece of what a protocol sends ahead of a message. */
    static final int RIDER = 10;

    /** Indices of words. */
    static final int CONTEXT = 1;

    static final int NUMBER = 2;
    static final int AMOUNT = 3;
    static final int LOCATOR = 4;

    private static final int TYPE_MASK = 0xFF;
    private static final int SYNCHRONOUS = 0x100;
    private static final int CONTENT_SHIFT = 16;
    private static final int DIGEST_SHIFT = 24;

    /** A locator is a multiple of 8, below 2^53. */
    private static final int LOCATOR_SHIFT = 3;

    private static final int LOCATOR_BITS = 44;
    private static final long LOCATOR_MASK = (1L << LOCATOR_BITS) - 1;
    private static final int LOCATOR_TOP_SHIFT = 9;
    private static final long LOCATOR_TOP_MASK = 0x3F;

    private Wire() {}

    static Fragment message(Fragment fragment, int type, Header header) {
        fragment.word0 = firstWord(type, header);
        fragment.word1 = header.context;
        fragment.word2 = header.number;
        fragment.word3 = header.length;
        fragment.word4 = lastWord(header);
        return fragment;
    }

    /** Returns whether the lane took the message. */
    static boolean sendEager(Lane lane, Header header, Region payload) {
        return lane.send(
                firstWord(EAGER, header), header.context, header.number, header.length, lastWord(header), payload);
    }

    static Fragment control(Fragment fragment, int type, long number, long amount) {
        fragment.word0 = type;
        fragment.word2 = number;
        fragment.word3 = amount;
        return fragment;
    }

    static Header decode(int peer, Fragment fragment, Header header) {
        return decode(peer, fragment.word0, fragment.word1, fragment.word2, fragment.word3, fragment.word4, header);
    }

    static Header decode(int peer, Lane lane, Header header) {
        return decode(
                peer,
                lane.word(0),
                lane.word(CONTEXT),
                lane.word(NUMBER),
                lane.word(AMOUNT),
                lane.word(LOCATOR),
                header);
    }

    /** Whether it starts a message that is all there, and whose sender waits for nothing. */
    static boolean isPlainEager(long word0) {
        return (word0 & (TYPE_MASK | SYNCHRONOUS)) == EAGER;
    }

    static int tag(long word0) {
        return (int) (word0 >> 32);
    }

    static int type(Fragment fragment) {
        return (int) fragment.word0 & TYPE_MASK;
    }

    /** Whether it is a message, or an eager piece of one. */
    static boolean isMessage(Fragment fragment) {
        return type(fragment) <= PIECE;
    }

    static long number(Fragment fragment) {
        return fragment.word2;
    }

    static long amount(Fragment fragment) {
        return fragment.word3;
    }

    static long locator(long word0, long word4) {
        return ((word0 >>> LOCATOR_TOP_SHIFT & LOCATOR_TOP_MASK) << LOCATOR_BITS | (word4 & LOCATOR_MASK))
                << LOCATOR_SHIFT;
    }

    private static long lastWord(Header header) {
        return (long) (header.digest >>> Byte.SIZE) << LOCATOR_BITS | (header.locator >>> LOCATOR_SHIFT & LOCATOR_MASK);
    }

    private static long firstWord(int type, Header header) {
        return (long) header.tag << 32
                | (header.digest & 0xFFL) << DIGEST_SHIFT
                | header.contentCode << CONTENT_SHIFT
                | (header.locator >>> (LOCATOR_SHIFT + LOCATOR_BITS)) << LOCATOR_TOP_SHIFT
                | (header.synchronous ? SYNCHRONOUS : 0)
                | type;
    }

    private static Header decode(
            int peer, long word0, long context, long number, long length, long word4, Header header) {
        header.peer = peer;
        header.tag = tag(word0);
        header.synchronous = (word0 & SYNCHRONOUS) != 0;
        header.contentCode = (int) word0 >>> CONTENT_SHIFT & 0xFF;
        header.context = context;
        header.number = number;
        header.length = length;
        header.locator = locator(word0, word4);
        header.digest = (int) (word4 >>> LOCATOR_BITS) << Byte.SIZE | (int) word0 >>> DIGEST_SHIFT;
        return header;
    }
}
