package vmpi.vprotocol.store;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Computes CRC-32C without allocating. An instance serves one direct buffer at most, and any number of arrays. */
final class BufferChecksum {
    private final CRC32C crc = new CRC32C();
    private @Nullable ByteBuffer view;

    int of(DirectBuffer buffer, int offset, int length) {
        int start = buffer.wrapAdjustment() + offset;
        crc.reset();
        if (buffer.byteArray() != null) {
            crc.update(buffer.byteArray(), start, length);
        } else {
            if (view == null) {
                view = Objects.requireNonNull(buffer.byteBuffer()).duplicate();
            }
            crc.update(view.limit(start + length).position(start));
        }
        return (int) crc.getValue();
    }
}
