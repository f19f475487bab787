package vmpi.sim;

import java.util.List;
import java.util.stream.LongStream;
import vmpi.pml.Checkpointer;
import vmpi.vprotocol.image.Images;

/** The images of an {@link Actor}, whose whole state is the line that it has reached. */
final class SimImages implements Images {
    private final SimProcess process;
    private final boolean startsFromOne;
    private Keeper keeper;
    private int[] line;
    private Runnable onSave;

    SimImages(SimProcess process, boolean startsFromOne) {
        this.process = process;
        this.startsFromOne = startsFromOne;
    }

    void protect(int[] state) {
        line = state;
        if (startsFromOne) keeper.restore();
    }

    /** {@code onSave} runs as an image is begun. */
    void savePoint(Runnable onSave) {
        this.onSave = onSave;
        keeper.onSavePoint();
    }

    @Override
    public void start(Keeper given) {
        keeper = given;
    }

    @Override
    public boolean areWanted() {
        return true;
    }

    @Override
    public void wakeAfter(long delayNs) {}

    @Override
    public void check() {}

    @Override
    public Draft draft(Below below) {
        onSave.run();
        return new Draft() {
            @Override
            public void write(Checkpointer.Sink out) {
                out.writeLong(process.history.index());
                out.writeLong(line[0] + 1L);
                out.writeLong(below.protocol().length);
                LongStream.of(below.protocol()).forEach(out::writeLong);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void withOwnStreams(Runnable work) {
        work.run();
    }

    @Override
    public Below read(Checkpointer.Source in) {
        process.history.jumpTo((int) in.readLong());
        line[0] = (int) in.readLong();
        long count = in.readLong();
        return new Below(
                List.of(), LongStream.generate(in::readLong).limit(count).toArray());
    }
}
