package vmpi.sim;

import java.util.function.Consumer;
import vmpi.pml.Checkpointer;

/** Puts the rank's place in its {@link History} into each checkpoint, so that the oracle follows a restore. */
record Bookmarks(Checkpointer next, SimProcess process) implements Checkpointer {
    @Override
    public boolean restore(Consumer<Source> reader) {
        return next.restore(in -> {
            process.history.jumpTo((int) in.readLong());
            process.job.tally.count("restores");
            reader.accept(in);
        });
    }

    @Override
    public void save(boolean always, Consumer<Sink> writer) {
        process.phase = SimProcess.Phase.SAVING;
        next.save(always, out -> {
            out.writeLong(process.history.index());
            process.job.tally.count("saves");
            writer.accept(out);
        });
        process.phase = SimProcess.Phase.LIVE;
    }
}
