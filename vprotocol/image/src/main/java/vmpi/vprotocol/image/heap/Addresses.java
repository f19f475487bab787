package vmpi.vprotocol.image.heap;

import java.util.Map;
import java.util.TreeMap;
import org.agrona.UnsafeApi;
import vmpi.memory.Region;

/**
 * The memory outside the heap that a survey's objects own. A restore puts it elsewhere, so a number that points into it
 * would point at something else. No such number is corrected, since it may be an address only by chance.
 */
final class Addresses {
    /** From the start of each block to its end, which counts as inside. */
    private final TreeMap<Long, Long> blocks = new TreeMap<>();

    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;

    void add(Region block) {
        long end = block.offset() + block.length();
        blocks.put(block.offset(), end);
        lowest = Math.min(lowest, block.offset());
        highest = Math.max(highest, end);
    }

    boolean isEmpty() {
        return blocks.isEmpty();
    }

    boolean includeAny(long[] numbers) {
        for (long number : numbers) {
            if (include(number)) {
                return true;
            }
        }
        return false;
    }

    boolean includeAny(Object base, Slots slots) {
        for (long offset : slots.longs) {
            if (include(UnsafeApi.getLong(base, offset))) {
                return true;
            }
        }
        return false;
    }

    private boolean include(long number) {
        Map.Entry<Long, Long> block = number < lowest || number > highest ? null : blocks.floorEntry(number);
        return block != null && number <= block.getValue();
    }
}
