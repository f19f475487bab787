package vmpi.comm;

import org.jspecify.annotations.Nullable;
import vmpi.error.MpiError;
import vmpi.pml.Envelope;
import vmpi.pml.PmlRequest;
import vmpi.request.Transfer;

/** A request for one message: a receive with room for so many bytes, or a send. */
class MessageTransfer extends Transfer {
    /** The capacity given for a send, which receives nothing. */
    static final long SENDING = -1;

    final PointToPoint messages;
    long room;

    MessageTransfer(PointToPoint messages, long room) {
        super(messages.world.transfers(), messages.handler);
        this.messages = messages;
        this.room = room;
    }

    /** Becomes active. With no request it is a receive from {@code PROC_NULL}, which is complete at once. */
    final Transfer await(@Nullable PmlRequest request) {
        begin(request);
        if (request == null) {
            finish(null).outcome().setNoProcess();
        }
        return this;
    }

    @Override
    protected @Nullable MpiError interpret(Envelope envelope) {
        return room == SENDING && !envelope.isCancelled() ? null : messages.interpret(envelope, room, outcome());
    }
}
