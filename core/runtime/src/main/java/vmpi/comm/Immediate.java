package vmpi.comm;

/** A non-blocking send or receive. The object is reused once the program has released it. */
final class Immediate extends MessageTransfer {
    private Immediate(PointToPoint messages) {
        super(messages, SENDING);
    }

    static Immediate take(PointToPoint messages, long room) {
        Immediate spare = messages.spare.take();
        Immediate taken = spare == null ? new Immediate(messages) : spare;
        taken.revive();
        taken.room = room;
        return taken;
    }

    @Override
    public void recycle() {
        messages.spare.giveBack(this);
    }
}
