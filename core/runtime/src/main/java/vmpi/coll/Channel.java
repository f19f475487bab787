package vmpi.coll;

import vmpi.handle.ErrorHandler;
import vmpi.memory.Spares;

/**
 * The context that carries one communicator's collectives. All members start them in the same order, so each takes
 * the next tag, and those under way at once never mix.
 */
public final class Channel {
    /** Tags from here on are for calls that only some members make, which bring a tag of their own. */
    private static final int OWN_TAGS = 1 << 30;

    final Spares<Started> spare = new Spares<>(16);

    private final Schedules schedules;
    private final long context;
    private final ErrorHandler handler;
    private int sequence;

    public Channel(Schedules schedules, long context, ErrorHandler handler) {
        this.schedules = schedules;
        this.context = context;
        this.handler = handler;
    }

    /** An empty schedule. */
    public Schedule schedule() {
        return schedules.take(this);
    }

    public int sequence() {
        return sequence;
    }

    public void setSequence(int sequence) {
        this.sequence = sequence;
    }

    long context() {
        return context;
    }

    ErrorHandler handler() {
        return handler;
    }

    int nextTag() {
        return sequence++ & (OWN_TAGS - 1);
    }

    static int ownTag(int tag) {
        return tag | OWN_TAGS;
    }
}
