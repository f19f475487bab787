package vmpi.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import vmpi.jit.DontInline;

/** A connection within one host, or on a network that the user trusts. */
record PlainLink(SocketChannel channel) implements Link {
    @Override
    @DontInline
    public int read(ByteBuffer into) throws IOException {
        return channel.read(into);
    }

    @Override
    @DontInline
    public int write(ByteBuffer from) throws IOException {
        return channel.write(from);
    }

    @Override
    @DontInline
    public long write(ByteBuffer[] from) throws IOException {
        return channel.write(from);
    }
}
