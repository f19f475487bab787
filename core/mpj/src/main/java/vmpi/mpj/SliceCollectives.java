package vmpi.mpj;

import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.World;

/** The collectives of one communicator, and the objects that describe the buffers of the one that is under way. */
public final class SliceCollectives {
    public final Movements movements;
    public final Folds folds;

    private final Slice out = new Slice(null, 0, ItemType.NULL);
    private final Slice in = new Slice(null, 0, ItemType.NULL);

    public SliceCollectives(Communicator communicator) {
        this.movements = new Movements(communicator);
        this.folds = new Folds(communicator, out, in);
    }

    public World world() {
        return movements.comm().world();
    }

    /** Sets the items that the call sends. */
    public Slice out(@Nullable Object buffer, int offset, ItemType type) {
        return out.set(buffer, offset, type);
    }

    /** Sets the items that it receives. */
    public Slice in(@Nullable Object buffer, int offset, ItemType type) {
        return in.set(buffer, offset, type);
    }

    /** Lets go of the program's buffers. */
    public void end() {
        out.clear();
        in.clear();
    }
}
