package vmpi.coll;

import java.util.ArrayDeque;
import vmpi.op.Reducer;
import vmpi.request.Engine;
import vmpi.request.Transfers;

/** One rank's spare schedules, and what they all use. */
public final class Schedules {
    private static final int SPARE_LIMIT = 4;

    final Engine engine;
    final Transfers transfers;
    final Reducer reducer;
    private final ArrayDeque<Schedule> spare = new ArrayDeque<>();

    public Schedules(Engine engine, Transfers transfers, Reducer reducer) {
        this.engine = engine;
        this.transfers = transfers;
        this.reducer = reducer;
    }

    Schedule take(Channel channel) {
        Schedule schedule = spare.pollLast();
        if (schedule == null) {
            return new Schedule(this, channel);
        }
        schedule.reuse(channel);
        return schedule;
    }

    void giveBack(Schedule schedule) {
        if (spare.size() < SPARE_LIMIT) {
            spare.addLast(schedule);
        }
    }
}
