package vmpi.window;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.function.IntConsumer;

/** The lock on one rank's window. It is granted in order of arrival, so that readers cannot starve a writer. */
final class LockQueue {
    private static final int EXCLUSIVE = -1;

    private record Claim(int rank, boolean exclusive) {}

    private final IntConsumer grant;
    private final ArrayDeque<Claim> waiting = new ArrayDeque<>();

    /** The number of shared holders, or {@link #EXCLUSIVE}. */
    private int holders;

    LockQueue(IntConsumer grant) {
        this.grant = grant;
    }

    void claim(int rank, boolean exclusive) {
        waiting.add(new Claim(rank, exclusive));
        grantWhatFits();
    }

    void release() {
        holders = holders == EXCLUSIVE ? 0 : holders - 1;
        grantWhatFits();
    }

    void save(DataOutput out) throws IOException {
        out.writeInt(holders);
        out.writeInt(waiting.size());
        for (Claim claim : waiting) {
            out.writeInt(claim.rank);
            out.writeBoolean(claim.exclusive);
        }
    }

    void restore(DataInput in) throws IOException {
        holders = in.readInt();
        waiting.clear();
        for (int left = in.readInt(); left > 0; left--) {
            waiting.add(new Claim(in.readInt(), in.readBoolean()));
        }
    }

    private void grantWhatFits() {
        while (!waiting.isEmpty() && (waiting.element().exclusive ? holders == 0 : holders != EXCLUSIVE)) {
            Claim claim = waiting.remove();
            holders = claim.exclusive ? EXCLUSIVE : holders + 1;
            grant.accept(claim.rank);
        }
    }
}
