package vmpi.pml.host;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Fragment;
import vmpi.pml.Header;
import vmpi.pml.PmlMessage;

/** A message that has entered matching. */
final class Message extends Header implements PmlMessage {
    /** The connection number of a message that was read from a log. */
    static final int ELSEWHERE = -1;

    /** Its neighbours in the {@link UnexpectedQueue}: for each pattern the next, then the previous. */
    final @Nullable Message[] links = new Message[2 * Pattern.COUNT];

    /** Null unless it came eagerly, in one fragment. */
    @Nullable
    Fragment payload;

    /** Whether it comes eagerly, in pieces. */
    boolean announced;

    /** Those of the pieces that have come, in order. The queue is made when first needed, and kept for the next message. */
    @Nullable
    ArrayDeque<Fragment> pieces;

    /** Which of the peer's connections brought it. Once that is gone, so are its credit and its offer. */
    int connection;
}
