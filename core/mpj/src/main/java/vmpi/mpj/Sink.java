package vmpi.mpj;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Layout;
import vmpi.memory.Region;

/** Memory for a receive whose length is not known, which grows as the bytes arrive. */
final class Sink implements Layout {
    static final int ROOM = Integer.MAX_VALUE - Long.BYTES;

    private byte[] bytes = {};

    /** A buffer for {@link #ROOM} bytes. */
    Region region() {
        return new Region().spread(this, 0, ROOM);
    }

    byte[] first(long length) {
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, (int) length);
    }

    @Override
    public void gather(
            @Nullable Object base,
            long origin,
            long position,
            @Nullable Object target,
            long targetOffset,
            long length) {
        Region.of(bytes).read(position, target, targetOffset, length);
    }

    @Override
    public void scatter(
            @Nullable Object base,
            long origin,
            long position,
            @Nullable Object source,
            long sourceOffset,
            long length) {
        if (position + length > bytes.length) {
            bytes = first(Math.min(ROOM, Math.max(position + length, 2L * bytes.length)));
        }
        Region.of(bytes).write(position, source, sourceOffset, length);
    }
}
