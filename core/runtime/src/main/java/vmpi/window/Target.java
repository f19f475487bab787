package vmpi.window;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.memory.Region;
import vmpi.op.Reducer;

/** Carries out the commands for one rank's window. Each is done whole, so all are atomic. */
final class Target {
    private final WindowMessages messages;
    private final Memory memory;
    private final Reducer reducer;
    private final LockQueue lock;

    /** The origins that have addressed memory outside the window since their last flush. */
    private final boolean[] missed;

    private int completions;

    Target(WindowMessages messages, Memory memory, Reducer reducer) {
        this.messages = messages;
        this.memory = memory;
        this.reducer = reducer;
        this.lock = new LockQueue(this::acknowledge);
        this.missed = new boolean[messages.peerGroup().size()];
    }

    void serve(int origin, Command command) {
        switch (command.kind()) {
            case PUT, ACCUMULATE -> access(origin, command, false);
            case GET, GET_ACCUMULATE, COMPARE_AND_SWAP -> access(origin, command, true);
            case FLUSH -> acknowledge(origin);
            case LOCK_SHARED -> lock.claim(origin, false);
            case LOCK_EXCLUSIVE -> lock.claim(origin, true);
            case UNLOCK -> {
                acknowledge(origin);
                lock.release();
            }
            case COMPLETE -> completions++;
        }
    }

    /** Whether so many origins have ended their access epochs. If so, counting starts again. */
    boolean takeCompletions(int origins) {
        boolean all = completions >= origins;
        completions -= all ? origins : 0;
        return all;
    }

    void save(DataOutput out) throws IOException {
        lock.save(out);
        for (boolean flag : missed) {
            out.writeBoolean(flag);
        }
    }

    void restore(DataInput in) throws IOException {
        lock.restore(in);
        for (int rank = 0; rank < missed.length; rank++) {
            missed[rank] = in.readBoolean();
        }
    }

    private void access(int origin, Command command, boolean fetching) {
        TypeMap type = command.type();
        Region items = memory.view(command.offset(), command.count(), type);
        missed[origin] |= items == null;
        Region old = fetching && items != null ? Packing.copyOf(items) : new Region();
        if (items != null) {
            Update.apply(command.kind(), command.operator(), type, command.data(), items, old, reducer);
        }
        if (fetching) {
            messages.post(old, origin, Command.REPLY_TAG);
        }
    }

    /** The reply is empty, or one byte if the origin has addressed memory outside the window. */
    private void acknowledge(int origin) {
        messages.post(missed[origin] ? Region.of(new byte[] {1}) : new Region(), origin, Command.REPLY_TAG);
        missed[origin] = false;
    }
}
