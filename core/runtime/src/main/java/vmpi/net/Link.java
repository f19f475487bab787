package vmpi.net;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.agrona.CloseHelper;

/** The bytes of one connection, as they are or under a {@link Seal}. Nothing here blocks. One thread may read while another writes. */
public interface Link extends Closeable {
    /** The bytes as they are. */
    static Link plain(SocketChannel channel) {
        return new PlainLink(channel);
    }

    /** For a selector. That does not know of bytes which the link holds: see {@link #holdsBytes}. */
    SocketChannel channel();

    /** Returns how many bytes it has read, which may be none, or -1 at the end. */
    int read(ByteBuffer into) throws IOException;

    /** Returns how many bytes it has taken. It may keep some of those for {@link #flush}. */
    int write(ByteBuffer from) throws IOException;

    /** As {@link #write(ByteBuffer)}, for one buffer after the other. */
    long write(ByteBuffer[] from) throws IOException;

    /** Sends what it has kept, and returns whether that was all. */
    default boolean flush() throws IOException {
        return true;
    }

    /** Whether a read would find bytes even if the channel has none. */
    default boolean holdsBytes() {
        return false;
    }

    @Override
    default void close() {
        CloseHelper.quietClose(channel());
    }
}
