package bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** The least that logs a message: a record with a checksum in a buffer, which is written to a new file whenever it is full. */
final class BareLog implements AutoCloseable {
    private static final int HEAD_BYTES = 48;

    private final ByteBuffer tail = ByteBuffer.allocateDirect(256 << 10);
    private final CRC32C crc = new CRC32C();
    private final FileChannel file;

    BareLog(String name) throws IOException {
        file = FileChannel.open(Path.of(name), CREATE_NEW, WRITE, DELETE_ON_CLOSE);
    }

    void append(byte[] data, int from, int length) {
        if (tail.remaining() < HEAD_BYTES + length) {
            drain();
        }
        int record = tail.position();
        tail.position(record + HEAD_BYTES).put(data, from, length);
        crc.reset();
        crc.update(data, from, length);
        tail.putLong(record, crc.getValue());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void drain() {
        try {
            for (tail.flip(); tail.hasRemaining(); ) file.write(tail);
            tail.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
