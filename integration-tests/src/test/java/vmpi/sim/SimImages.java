package vmpi.sim;

import java.util.Arrays;
import java.util.List;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;
import vmpi.pml.PmlRequest;
import vmpi.process.ProcessRuntime;
import vmpi.rank.Rank;
import vmpi.vprotocol.image.Images;

/** The images of one process. {@link SimHeaps} copies its objects, and its program goes on from what those say. */
final class SimImages implements Images {
    /** All that is above the PML. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Contents(
            Object program, Object world, Object witnessed, Object openFiles, PmlRequest[] requests, long[] protocol) {}

    private final SimProcess process;
    private final Node node;
    private final ProcessRuntime runtime;
    private Keeper keeper;
    private Object program;
    private Runnable onSave;

    SimImages(SimProcess process, Node node, ProcessRuntime runtime) {
        this.process = process;
        this.node = node;
        this.runtime = runtime;
    }

    /** Takes the place of {@code Init}, and returns a copy of what the save point was given. */
    Object resume() {
        runtime.resume(false, () -> keeper.restore());
        return program;
    }

    /** {@code state} leads to all of the program's objects. {@code onSave} runs as an image is begun. */
    void savePoint(Object state, Runnable onSave) {
        this.program = state;
        this.onSave = onSave;
        process.phase = SimProcess.Phase.SAVING;
        keeper.onSavePoint();
        process.phase = SimProcess.Phase.LIVE;
    }

    @Override
    public void start(Keeper given, Gate gate) {
        keeper = given;
    }

    @Override
    public boolean areWanted() {
        return true;
    }

    @Override
    public void wakeAfter(long delayNs) {}

    @Override
    public long heapBytes() {
        return 0;
    }

    @Override
    public void check() {}

    @Override
    public Draft draft(Below below) {
        onSave.run();
        Contents contents = new Contents(
                program,
                runtime.state(),
                node.witness().state(),
                node.files() == null ? null : node.files().describeForImage(),
                below.requests().toArray(PmlRequest[]::new),
                below.protocol());
        int heap = process.job.heaps.save(contents, ownObjects());
        process.job.tally.count(below.requests().isEmpty() ? "images" : "images with requests under way");
        return new Draft() {
            @Override
            public void write(Checkpointer.Sink out) {
                out.writeLong(process.history.index());
                out.writeLong(heap);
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
        Contents contents = (Contents) process.job.heaps.restore((int) in.readLong(), ownObjects());
        process.job.tally.count("restores of images");
        program = contents.program;
        runtime.restoreState(contents.world);
        node.witness().restore(contents.witnessed);
        if (node.files() != null) {
            node.files().reopen(contents.openFiles);
        }
        return new Below(List.of(contents.requests), contents.protocol);
    }

    private List<Object> ownObjects() {
        Rank rank = runtime.rank();
        return Arrays.asList(
                node,
                node.files(),
                process.job.plan,
                Thread.currentThread(),
                rank,
                rank.pml(),
                rank.gate(),
                rank.timer(),
                rank.directory(),
                rank.supervisor(),
                rank.settings());
    }
}
