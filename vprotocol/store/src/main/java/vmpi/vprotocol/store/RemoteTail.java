package vmpi.vprotocol.store;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the tail of a journal on another host. It has no blocks and counts every byte as archived, so that all are read by
 * position, which stays the same when the journal moves to its copy.
 */
public final class RemoteTail {
    private final long[] values = new long[5];
    private @Nullable UnsafeBuffer buffer;

    /** Writes what {@link #update} reads. Entries that have not been copied to another host are left out. */
    public static void describe(JournalReader journal, DataOutput out) throws IOException {
        long gapEnd = journal.gapEnd();
        for (long value : new long[] {
            journal.head().capacity(), journal.blockBytes(), journal.stableEnd(), journal.gapStart(), gapEnd
        }) {
            out.writeLong(value);
        }
    }

    public void update(DataInput in) throws IOException {
        for (int i = 0; i < values.length; i++) {
            values[i] = in.readLong();
        }
        if (buffer != null) {
            fill(buffer);
        }
    }

    public AtomicBuffer buffer() {
        if (buffer == null) {
            buffer = new UnsafeBuffer(new byte[Tail.BLOCKS]);
            fill(buffer);
        }
        return buffer;
    }

    private void fill(AtomicBuffer header) {
        Words words = new Words(header, "a remote tail");
        words.set(Tail.VERSION, Tail.FORMAT);
        words.set(Tail.HEAD_BYTES, values[0]);
        words.set(Tail.BLOCK_BYTES, values[1]);
        words.set(Tail.COMMITTED, values[2]);
        words.set(Tail.ARCHIVED, values[2]);
        words.set(Tail.GAP_START, values[3]);
        words.set(Tail.GAP_END, values[4]);
    }
}
