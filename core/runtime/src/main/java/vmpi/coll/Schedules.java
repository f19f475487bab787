package vmpi.coll;

import vmpi.memory.Spares;
import vmpi.op.Reducer;
import vmpi.request.Engine;
import vmpi.request.Transfers;

/** One rank's spare schedules, and what they all use. */
public final class Schedules {
    final Engine engine;
    final Transfers transfers;
    final Reducer reducer;
    private final Spares<Schedule> spare = new Spares<>(4);

    public Schedules(Engine engine, Transfers transfers, Reducer reducer) {
        this.engine = engine;
        this.transfers = transfers;
        this.reducer = reducer;
    }

    Schedule take(Channel channel) {
        Schedule schedule = spare.take();
        if (schedule == null) {
            return new Schedule(this, channel);
        }
        schedule.reuse(channel);
        return schedule;
    }

    void giveBack(Schedule schedule) {
        spare.giveBack(schedule);
    }
}
