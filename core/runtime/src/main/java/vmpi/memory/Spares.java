package vmpi.memory;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stack of objects for reuse. Taking one object and giving it back stores no reference, and so costs no garbage
 * collector barrier.
 */
public final class Spares<T> {
    private final int limit;
    private Object[] stack = {};
    private int size;

    /** Keeps at most {@code limit} objects. */
    public Spares(int limit) {
        this.limit = limit;
    }

    /** The one last given back; null if there is none. */
    @SuppressWarnings("unchecked")
    public @Nullable T take() {
        return size == 0 ? null : (T) stack[--size];
    }

    @SuppressWarnings("ReferenceEquality")
    public void giveBack(T spare) {
        if (size == stack.length && !grow()) {
            return;
        }
        if (stack[size] != spare) {
            stack[size] = spare;
        }
        size++;
    }

    private boolean grow() {
        if (size == limit) {
            return false;
        }
        stack = Arrays.copyOf(stack, Math.min(limit, 2 * size + 8));
        return true;
    }
}
