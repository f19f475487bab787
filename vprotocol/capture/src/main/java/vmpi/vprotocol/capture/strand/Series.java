package vmpi.vprotocol.capture.strand;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One strand's readings of one clock, or of another source of values. {@link ClockLog} guards it, and its own lock does while it owns a slot. */
final class Series {
    static final int NO_SLOT = -1;
    static final long UNKNOWN = -1;

    /** Its name within its strand, and what its name in the log is made from. */
    final long key;

    private final long id;
    final boolean lasting;

    /** How many readings have been taken, and the last one's value. */
    long count;

    long value;

    /** How many readings earlier processes took. */
    long reached = UNKNOWN;

    /** In a replay: the changes that are being applied, the position of their entry, and where to look for more. */
    Changes.@Nullable Reader changes;

    long position;
    long nextPosition;

    /** Where its newest readings are kept, once this process has taken any. */
    int slot = NO_SLOT;

    /** What is added to a count of this process's own, such as its CPU time, to go on from its predecessors'. */
    long offset;

    Series(long key, long id, boolean lasting) {
        this.key = key;
        this.id = id;
        this.lasting = lasting;
    }

    /** Its name in logs of this {@linkplain vmpi.vprotocol.log.Ledger#revision revision}. The first has only 48 bits for it. */
    long idIn(long revision) {
        return revision == 0 ? id >>> 16 : id;
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(count);
        out.writeLong(value);
    }

    void read(DataInput in) throws IOException {
        count = in.readLong();
        value = in.readLong();
    }
}
