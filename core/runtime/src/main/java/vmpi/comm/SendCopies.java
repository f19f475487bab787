package vmpi.comm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import vmpi.datatype.Packing;
import vmpi.memory.Region;
import vmpi.memory.SpareMemory;

/** Packed copies of messages whose buffers may change while they are sent. Their memory is reused, up to a limit. */
public final class SendCopies implements SpareMemory {
    private static final long MOST_KEPT_BYTES = 32 << 20;
    private static final int HEAP_PARTS = 32;

    /** What a kept copy takes beside its payload. */
    private static final int OVERHEAD_BYTES = 64;

    private final long limitBytes;

    /** By the number of bits in their length. Each views all of its array. */
    private final List<ArrayDeque<Region>> kept = new ArrayList<>();

    private long keptBytes;

    SendCopies() {
        this(Runtime.getRuntime().maxMemory());
    }

    SendCopies(long heapBytes) {
        this.limitBytes = Math.min(MOST_KEPT_BYTES, heapBytes / HEAP_PARTS);
    }

    public Region of(Region data) {
        long bytes = data.length();
        long room = (bytes + Long.BYTES - 1) & -Long.BYTES;
        Region spare = shelf(room).pollLast();
        if (spare != null) {
            keptBytes -= spare.length() + OVERHEAD_BYTES;
        }
        Region copy = spare == null || spare.length() < room ? Packing.allocate(bytes) : spare.narrow(0, bytes);
        data.copyTo(0, copy.describedAs(data), 0, bytes);
        return copy;
    }

    /** For a copy whose send is complete. One that is never given back is left to the collector. */
    public void giveBack(Region copy) {
        long room = copy.wrapBuffer(requireNonNull(copy.base())).length();
        if (keptBytes + room + OVERHEAD_BYTES <= limitBytes) {
            keptBytes += room + OVERHEAD_BYTES;
            shelf(room).addLast(copy);
        }
    }

    private ArrayDeque<Region> shelf(long room) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(room);
        while (kept.size() <= bits) {
            kept.add(new ArrayDeque<>());
        }
        return kept.get(bits);
    }
}
