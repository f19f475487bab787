package vmpi.vprotocol.file;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Shows parts of a mapped tail as the buffers that a channel takes, without making one for each. */
final class BufferViews {
    private @Nullable ByteBuffer view;
    private @Nullable ByteBuffer viewed;

    @SuppressWarnings("ReferenceEquality")
    ByteBuffer of(DirectBuffer entries) {
        if (view == null || entries.byteBuffer() != viewed) {
            viewed = requireNonNull(entries.byteBuffer());
            view = viewed.duplicate();
        }
        return view.clear().position(entries.wrapAdjustment()).limit(entries.wrapAdjustment() + entries.capacity());
    }
}
