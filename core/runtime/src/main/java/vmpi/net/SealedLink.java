package vmpi.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * A connection whose bytes travel in sealed records. Each begins with its length as 16 bits, and their complement. Without
 * that, a length that has been raised would leave the reader waiting for bytes that never come.
 */
@SuppressWarnings("ByteBufferBackingArray")
final class SealedLink implements Link {
    /** The JVM uses the processor's AES only once it has compiled the callers, which short records bring about sooner. */
    private static final int RECORD_BYTES = 16 << 10;

    private static final int HEAD_BYTES = 2 * Character.BYTES;
    private static final int OVERHEAD_BYTES = HEAD_BYTES + Seal.TAG_BYTES;
    private static final int FIRST_BYTES = 1 << 10;
    private static final int MOST_BYTES = 8 * (RECORD_BYTES + OVERHEAD_BYTES);

    private final SocketChannel channel;
    private final Seal sealing;
    private final Seal opening;

    /** These grow on demand, so that a connection for short messages stays small. */
    private byte[] unsealed = {};

    private ByteBuffer unsent = ByteBuffer.allocate(0);
    private ByteBuffer arrived = ByteBuffer.allocate(FIRST_BYTES).limit(0);
    private ByteBuffer opened = ByteBuffer.allocate(0);

    private boolean altered;

    SealedLink(SocketChannel channel, Seal sealing, Seal opening) {
        this.channel = channel;
        this.sealing = sealing;
        this.opening = opening;
    }

    @Override
    public SocketChannel channel() {
        return channel;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (into.hasRemaining() && !holdsBytes() && receive() < 0) {
            return -1;
        }
        int start = into.position();
        while (into.hasRemaining() && (opened.hasRemaining() || openNext())) {
            int count = Math.min(into.remaining(), opened.remaining());
            into.put(opened.array(), opened.position(), count);
            opened.position(opened.position() + count);
        }
        return into.position() - start;
    }

    @Override
    public boolean holdsBytes() {
        return opened.hasRemaining() || hasRecord();
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        int start = from.position();
        while (flush() && from.hasRemaining()) {
            seal(from);
        }
        return from.position() - start;
    }

    @Override
    public long write(ByteBuffer[] from) throws IOException {
        long count = 0;
        for (ByteBuffer each : from) {
            count += write(each);
            if (each.hasRemaining()) {
                break;
            }
        }
        return count;
    }

    @Override
    public boolean flush() throws IOException {
        if (unsent.hasRemaining()) {
            channel.write(unsent);
        }
        return !unsent.hasRemaining();
    }

    private void seal(ByteBuffer from) {
        if (unsent.capacity() < Math.min(MOST_BYTES, from.remaining() + OVERHEAD_BYTES)) {
            unsent = ByteBuffer.allocate((int) Math.min(MOST_BYTES, 2L * from.remaining() + FIRST_BYTES));
            unsealed = new byte[Math.min(RECORD_BYTES, unsent.capacity())];
        }
        unsent.clear();
        for (int length;
                (length = Math.min(RECORD_BYTES, from.remaining())) > 0
                        && length + OVERHEAD_BYTES <= unsent.remaining(); ) {
            from.get(unsealed, 0, length);
            unsent.putChar((char) length).putChar((char) ~length);
            unsent.position(unsent.position() + sealing.close(unsealed, length, unsent.array(), unsent.position()));
        }
        unsent.flip();
    }

    private int receive() throws IOException {
        boolean wasFull = arrived.limit() == arrived.capacity() && arrived.capacity() < MOST_BYTES;
        if (wasFull) {
            arrived = ByteBuffer.allocate(Math.min(MOST_BYTES, 4 * arrived.capacity()))
                    .put(arrived);
        } else {
            arrived.compact();
        }
        try {
            return channel.read(arrived);
        } finally {
            arrived.flip();
        }
    }

    /** A head that is wrong counts as a record, so that it is found out at once. */
    private boolean hasRecord() {
        return arrived.remaining() >= HEAD_BYTES
                && (!isHeadValid() || arrived.remaining() >= nextLength() + OVERHEAD_BYTES);
    }

    private boolean isHeadValid() {
        return !altered
                && nextLength() <= RECORD_BYTES
                && arrived.getChar(arrived.position() + Character.BYTES) == (char) ~nextLength();
    }

    private int nextLength() {
        return arrived.getChar(arrived.position());
    }

    private boolean openNext() throws AlteredTrafficException {
        if (!hasRecord()) {
            return false;
        } else if (!isHeadValid()) {
            throw new AlteredTrafficException();
        }
        int length = nextLength();
        if (opened.capacity() < length) {
            opened = ByteBuffer.allocate(Math.min(RECORD_BYTES, 2 * length)).limit(0);
        }
        altered = true;
        opening.open(arrived.array(), arrived.position() + HEAD_BYTES, length + Seal.TAG_BYTES, opened.array());
        altered = false;
        opened.clear().limit(length);
        arrived.position(arrived.position() + length + OVERHEAD_BYTES);
        return true;
    }
}
