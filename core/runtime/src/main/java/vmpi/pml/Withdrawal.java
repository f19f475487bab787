package vmpi.pml;

/**
 * The message with which a sender asks for an earlier one back. It is empty and synchronous, and its context, which is
 * negative, holds the earlier one's number. It needs no receive: it matches as it arrives, and takes the earlier message out
 * of matching if that is still there. So it is numbered, logged and replayed like any other synchronous message.
 */
public final class Withdrawal {
    private Withdrawal() {}

    /** The context of the message that asks for message {@code number} back. It is odd, like all of the runtime's own. */
    public static long context(long number) {
        return -1 - 2 * number;
    }

    public static boolean is(Header message) {
        return message.context < 0;
    }

    /** The number of the message that is asked for. */
    public static long target(Header withdrawal) {
        return (-1 - withdrawal.context) / 2;
    }
}
