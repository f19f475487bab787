package vmpi.coll;

import java.util.Arrays;
import java.util.function.Supplier;

/** Schedules keep their reusable parts in plain arrays, which the JIT compiles in less time than lists. */
final class ArrayGrowth {
    private static final int FIRST_LENGTH = 16;

    private ArrayGrowth() {}

    /** A longer copy, filled up with new objects. */
    static <T> T[] of(T[] full, Supplier<T> maker) {
        T[] longer = Arrays.copyOf(full, Math.max(FIRST_LENGTH, 2 * full.length));
        for (int i = full.length; i < longer.length; i++) {
            longer[i] = maker.get();
        }
        return longer;
    }
}
