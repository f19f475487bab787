package vmpi.comm;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;

/** A send or a receive that can be started again and again. */
final class Persistent extends MessageTransfer {
    private final Pml pml;
    private final @Nullable PmlRequest request;
    private final Consumer<Persistent> activation;

    /** {@code activation} makes the transfer active, after {@code request}, if there is one, has been started. */
    Persistent(PointToPoint messages, @Nullable PmlRequest request, Consumer<Persistent> activation, long room) {
        super(messages, room);
        this.pml = messages.world.engine().pml();
        this.request = request;
        this.activation = activation;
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
    protected void dispose() {
        if (request != null) {
            pml.free(request);
        }
    }
}
