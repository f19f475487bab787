package vmpi.pml.host;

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

    /** Null unless it came eagerly. */
    @Nullable
    Fragment payload;

    /** Which of the peer's connections brought it. Once that is gone, so are its credit and its offer. */
    int connection;
}
