package vmpi.memory;

import org.jspecify.annotations.Nullable;

/**
 * Where the bytes of a non-contiguous message lie. Immutable. Addresses are as {@code Unsafe} has them: an array and an
 * offset into it, or null and a native address. {@code position} counts packed bytes, and may fall anywhere.
 */
public interface Layout {
    /** Packs {@code length} bytes of the data at {@code origin}, from {@code position} on, into the target. */
    void gather(
            @Nullable Object base, long origin, long position, @Nullable Object target, long targetOffset, long length);

    /** Unpacks {@code length} bytes of the source into the data at {@code origin}, from {@code position} on. */
    void scatter(
            @Nullable Object base, long origin, long position, @Nullable Object source, long sourceOffset, long length);
}
