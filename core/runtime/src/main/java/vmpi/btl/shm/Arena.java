package vmpi.btl.shm;

import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.agrona.BitUtil;
import org.agrona.collections.ArrayUtil;
import org.agrona.collections.IntArrayList;
import vmpi.btl.FragmentSizes;
import vmpi.name.Directory;

/**
 * The memory from which all of one sender's rings take their chunks, so that a job's shared memory grows with its ranks
 * and not with their pairs. An idle ring needs only chunks of the smallest size.
 *
 * <p>Within its budget the arena grows freely. Past that, pieces of long messages wait for a chunk to come back, and only
 * messages that were sent ahead of their receives get new ones, while the system has memory to spare.
 *
 * <p>A chunk is named by its offset, with its size class in the low bits.
 */
final class Arena {
    static final int NO_CHUNK = -1;
    /** A ring's pieces of long messages wait once this many of its chunks are unread. */
    static final int WINDOW_CHUNKS = 8;

    private static final int CLASS_MASK = RingLayout.LINE - 1;
    private static final int SMALLEST_PAYLOAD = 256;
    /**
     * A chunk is reused only after so many bytes of other chunks. By then it has left the reader's cache. Taking its cache
     * lines back from the reader would take three times as long as the copy.
     */
    private static final int RESTING_BYTES = 2 << 20;

    private static final int RESTING_CHUNKS = 64;
    /** What all ranks of a host spend on that, and what they leave free for new rings; each a quarter of all, at most. */
    private static final long SHARED_BYTES = 32 << 20;
    /** Readers that hold all chunks for so long may be outside MPI, and must not hold up the others. */
    private static final long STUCK_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long FULL_AGAIN_NS = TimeUnit.MILLISECONDS.toNanos(10);

    private final SharedFile file;
    private final File folder;
    private final int limit;
    private final int longestPayload;
    private final int[] sizes;
    private final int[] counts;
    private final IntArrayList[] spare;
    private final long reserveBytes;
    private final int restingBytes;
    private final int budgetBytes;
    private RingWriter[] rings = {};
    private int budgetEnd;
    private int end;
    private int backedEnd;
    /** The largest class of which every ring may hold a chunk while it is idle. */
    private int usualClass;

    private int failures;
    private long failingSinceNs;
    private long fullUntilNs = System.nanoTime();

    /** Uses the bytes of the file from {@code start} to {@code limit}. */
    Arena(SharedFile file, Path folder, int start, int limit, FragmentSizes fragments, int localRanks) {
        this.file = file;
        this.folder = folder.toFile();
        this.limit = limit;
        this.end = start;
        this.backedEnd = start;
        reserveBytes = Math.min(SHARED_BYTES, this.folder.getTotalSpace() / 4);
        restingBytes = (int) Math.min(RESTING_BYTES, reserveBytes / localRanks);
        long affordable = Long.highestOneBit(reserveBytes / localRanks / (2 * WINDOW_CHUNKS));
        longestPayload = (int) Math.max(fragments.maxSendSize(), Math.min(fragments.longestPayload(), affordable));
        int classes = 1;
        while (SMALLEST_PAYLOAD << (classes - 1) < longestPayload) {
            classes++;
        }
        sizes = new int[classes];
        counts = new int[classes];
        spare = new IntArrayList[classes];
        for (int size = 0; size < classes; size++) {
            // A large chunk may also be filled with pieces of the usual size, each of which has a header.
            int headers = (payloadOf(size) - 1) / Math.max(SMALLEST_PAYLOAD, fragments.maxSendSize());
            sizes[size] = RingLayout.chunkBytes(payloadOf(size) + headers * RingLayout.LINE);
            spare[size] = new IntArrayList();
        }
        budgetBytes = restingBytes + (WINDOW_CHUNKS + 2) * sizes[classes - 1];
        budgetEnd = start + budgetBytes;
        // With two chunks for the longest frames, it works however short of memory the system becomes.
        give(require(grow(classes - 1)));
        give(require(grow(classes - 1)));
    }

    static int offsetOf(int chunk) {
        return chunk & ~CLASS_MASK;
    }

    int bytesOf(int chunk) {
        return sizes[chunk & CLASS_MASK];
    }

    /** The longest payload that fits the chunks which the rings usually get. */
    int usualPayload() {
        return Math.min(longestPayload, payloadOf(usualClass));
    }

    long address() {
        return file.address();
    }

    void add(RingWriter ring) {
        rings = ArrayUtil.add(rings, ring);
        usualClass = sizes.length - 1;
        while (usualClass > 0 && (long) rings.length * sizes[usualClass] > budgetBytes / 4) {
            usualClass--;
        }
        if (spare[0].isEmpty()) {
            give(require(grow(0)));
        }
    }

    void remove(RingWriter ring) {
        rings = ArrayUtil.remove(rings, ring);
    }

    /** A chunk of the smallest size, for a ring that starts or goes idle. */
    int takeSmallest() {
        return spare[0].isEmpty() ? grow(0) : spare[0].popInt();
    }

    int require(int chunk) {
        if (chunk == NO_CHUNK) {
            throw file.exhausted();
        }
        return chunk;
    }

    /** A chunk of at least this size, or {@link #NO_CHUNK} if the ring has to wait. */
    int take(RingWriter asker, int bytes, boolean pipelined) {
        int least = 0;
        while (sizes[least] < bytes) {
            least++;
        }
        int wanted = Math.max(least, usualClass);
        int chunk = spare[wanted].size() <= resting(wanted) && end + sizes[wanted] <= budgetEnd
                ? growWithinBudget(wanted)
                : NO_CHUNK;
        chunk = chunk == NO_CHUNK ? reuse(wanted, least) : chunk;
        chunk = chunk == NO_CHUNK ? takeScarce(asker, least, pipelined) : chunk;
        failures = chunk == NO_CHUNK ? failures : 0;
        return chunk;
    }

    void give(int chunk) {
        spare[chunk & CLASS_MASK].addInt(chunk);
    }

    private int payloadOf(int size) {
        return Math.min(SMALLEST_PAYLOAD << size, Math.max(SMALLEST_PAYLOAD, longestPayload));
    }

    private int resting(int size) {
        return Math.min(RESTING_CHUNKS, restingBytes / sizes[size]);
    }

    private int growWithinBudget(int size) {
        int chunk = growIfSpare(size);
        budgetEnd = chunk == NO_CHUNK ? end : budgetEnd;
        return chunk;
    }

    /** Tries the wanted class, then the smaller ones that will do, then the larger. */
    private int reuse(int wanted, int least) {
        for (int step = 0; step < sizes.length - least; step++) {
            int size = wanted - step >= least ? wanted - step : least + step;
            if (!spare[size].isEmpty()) {
                return spare[size].removeAt(Math.max(0, spare[size].size() - 1 - resting(size)));
            }
        }
        return NO_CHUNK;
    }

    /** Every ring may be asking in turn, so the others are looked at only once in each such round. */
    private int takeScarce(RingWriter asker, int size, boolean pipelined) {
        long nowNs = System.nanoTime();
        failingSinceNs = failures == 0 ? nowNs : failingSinceNs;
        if (failures++ % rings.length == 0 || !pipelined) {
            for (RingWriter ring : rings) {
                ring.reclaim();
            }
            int chunk = reuse(size, size);
            if (chunk != NO_CHUNK) {
                return chunk;
            }
            for (RingWriter ring : rings) {
                if (ring != asker) {
                    ring.leaveChunkOf(Math.max(sizes[size], sizes[0] + 1));
                }
            }
        }
        boolean waits = pipelined && counts[size] >= 2 * WINDOW_CHUNKS && nowNs - failingSinceNs < STUCK_NS;
        return waits ? NO_CHUNK : growIfSpare(size);
    }

    private int growIfSpare(int size) {
        if (end + sizes[size] <= backedEnd) {
            return grow(size);
        }
        long nowNs = System.nanoTime();
        if (nowNs - fullUntilNs < 0) {
            return NO_CHUNK;
        }
        // A folder that has been removed, and is about to be put back, has no size.
        int chunk = folder.getUsableSpace() > reserveBytes ? grow(size) : NO_CHUNK;
        fullUntilNs = chunk == NO_CHUNK ? nowNs + FULL_AGAIN_NS : nowNs;
        return chunk;
    }

    /** Room is left for every ring's smallest chunks. */
    private int grow(int size) {
        int newEnd = end + sizes[size];
        int newBackedEnd = Math.max(backedEnd, BitUtil.align(newEnd, SharedFile.PAGE));
        int kept = size == 0 ? 0 : 4 * Directory.MAX_PEERS * sizes[0];
        if (newBackedEnd > limit - kept || !file.allocate(backedEnd, newBackedEnd - backedEnd)) {
            return NO_CHUNK;
        }
        int chunk = end | size;
        end = newEnd;
        backedEnd = newBackedEnd;
        counts[size]++;
        return chunk;
    }
}
