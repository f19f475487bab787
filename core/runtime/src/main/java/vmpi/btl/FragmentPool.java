package vmpi.btl;

import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * One rank's spare fragments. Eager fragments come in powers of two, so that a short message holds little. Spare
 * storage beyond a bound is left to the collector, so that a burst does not keep its memory for ever.
 */
public final class FragmentPool {
    private static final int SMALLEST = 32;
    private static final long SPARE_LIMIT_BYTES = 16 << 20;
    private static final int OVERHEAD_BYTES = 128;
    private static final int MAX_LIST = 0;

    private final FragmentSizes sizes;

    /**
     * Spare fragments, indexed by the logarithm of their capacity. Index {@link #MAX_LIST} is too small for an eager
     * fragment, and holds the max fragments.
     */
    private final @Nullable Fragment[] free = new Fragment[Integer.SIZE];

    private long spareBytes;

    public FragmentPool(FragmentSizes sizes) {
        this.sizes = sizes;
    }

    public FragmentSizes sizes() {
        return sizes;
    }

    /** A user fragment, which its owner keeps and points at one buffer after another. */
    public Fragment user() {
        return new Fragment(Fragment.Storage.USER, 0);
    }

    /** An eager or max fragment with the header and payload of {@code original}. */
    public Fragment copyOf(Fragment original) {
        Fragment.Storage storage = original.isPipelined() ? Fragment.Storage.MAX : Fragment.Storage.EAGER;
        int capacity = original.isPipelined()
                ? sizes.maxSendSize()
                : BitUtil.findNextPositivePowerOfTwo(Math.max(SMALLEST, original.length()));
        int list = listOf(storage, capacity);
        Fragment copy = free[list];
        if (copy == null) {
            copy = new Fragment(storage, capacity);
        } else {
            free[list] = copy.nextFree;
            copy.nextFree = null;
            spareBytes -= capacity + OVERHEAD_BYTES;
        }
        copy.copyFrom(original);
        return copy;
    }

    /** Takes back what {@link #copyOf} returned. */
    public void release(Fragment fragment) {
        if (spareBytes < SPARE_LIMIT_BYTES) {
            int list = listOf(fragment.storage(), fragment.capacity());
            fragment.nextFree = free[list];
            free[list] = fragment;
            spareBytes += fragment.capacity() + OVERHEAD_BYTES;
        }
    }

    private static int listOf(Fragment.Storage storage, int capacity) {
        return storage == Fragment.Storage.MAX ? MAX_LIST : Integer.numberOfTrailingZeros(capacity);
    }
}
