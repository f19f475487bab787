package vmpi.comm;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;

/** A send or a receive that can be started again and again. */
final class Persistent extends Receive {
    /** Stands for the room of a send, which has no message to describe. */
    static final long SENDING = -1;

    private final Pml pml;
    private final @Nullable PmlRequest request;
    private final Consumer<Persistent> activation;
    private final boolean sending;

    /** {@code activation} makes the transfer active, after {@code request}, if there is one, has been started. */
    Persistent(PointToPoint messages, @Nullable PmlRequest request, Consumer<Persistent> activation, long room) {
        super(messages, room);
        this.pml = messages.world.engine().pml();
        this.request = request;
        this.activation = activation;
        this.sending = room == SENDING;
    }

    @Override
    public void start() {
        if (isNull() || isActive()) {
            throw ErrorClass.REQUEST.error(
                    isNull() ? "the request has been freed" : "the request is active; wait for it first");
        }
        if (request != null) {
            pml.start(request);
        }
        activation.accept(this);
    }

    @Override
    protected boolean isPersistent() {
        return true;
    }

    @Override
    protected @Nullable MpiError interpret(Envelope envelope) {
        return sending ? null : super.interpret(envelope);
    }

    @Override
    protected void dispose() {
        if (request != null) {
            pml.free(request);
        }
    }
}
