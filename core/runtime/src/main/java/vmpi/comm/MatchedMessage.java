package vmpi.comm;

import org.jspecify.annotations.Nullable;
import vmpi.datatype.Access;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.ErrorHandler;
import vmpi.memory.Region;
import vmpi.pml.PmlMessage;
import vmpi.request.Outcome;
import vmpi.request.Transfer;

/** A message that a matched probe has taken. It is received once. */
public final class MatchedMessage {
    private final PointToPoint messages;
    private @Nullable PmlMessage message;
    private final Outcome outcome;
    private boolean received;

    /** With no {@code message}, it is the one that {@code PROC_NULL} sends. */
    MatchedMessage(PointToPoint messages, @Nullable PmlMessage message, Outcome outcome) {
        this.messages = messages;
        this.message = message;
        this.outcome = outcome;
        messages.world.countUnreceived(1);
    }

    public Outcome outcome() {
        return outcome;
    }

    public ErrorHandler handler() {
        return messages.handler;
    }

    public boolean isReceived() {
        return received;
    }

    public Transfer receive(@Nullable Object buffer, int count, TypeMap type) {
        if (received) {
            throw ErrorClass.REQUEST.error("the message has been received already");
        }
        Region into = Access.RECEIVE.view(new Region(), buffer, count, type);
        received = true;
        messages.world.countUnreceived(-1);
        PmlMessage taken = message;
        message = null;
        return new MessageTransfer(messages, into.length())
                .await(taken == null ? null : messages.world.engine().pml().imrecv(into, taken));
    }
}
