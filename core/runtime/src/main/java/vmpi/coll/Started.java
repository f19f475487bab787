package vmpi.coll;

import vmpi.memory.Spares;
import vmpi.request.Transfer;
import vmpi.request.Transfers;

/** The request of a non-blocking collective. The object is reused once the program has released it. */
final class Started extends Transfer {
    private final Spares<Started> spare;

    private Started(Transfers all, Channel channel) {
        super(all, channel.handler());
        this.spare = channel.spare;
    }

    static Transfer take(Transfers all, Channel channel) {
        Started spare = channel.spare.take();
        Started taken = spare == null ? new Started(all, channel) : spare;
        taken.revive();
        return taken.begin(null);
    }

    /** The program may have freed it early, and its schedule then still holds it. */
    @Override
    public void recycle() {
        if (isWorkDone()) {
            spare.giveBack(this);
        }
    }
}
