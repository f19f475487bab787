package bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** The least that replays a ping-pong of 8 bytes: it reads a record for each call, and checks it. Argument: the calls. */
public final class BareReplay {
    private static final int RECORD_BYTES = 56;
    private static final int RECORDS_IN_BLOCK = 1024;

    private BareReplay() {}

    public static void main(String[] args) throws IOException {
        long blocks = Long.parseLong(args[0]) / RECORDS_IN_BLOCK;
        byte[] bytes = new byte[RECORDS_IN_BLOCK * RECORD_BYTES];
        ByteBuffer block = ByteBuffer.wrap(bytes);
        CRC32C crc = new CRC32C();
        for (int at = 0; at < block.capacity(); at += RECORD_BYTES) block.putInt(at, checksum(crc, bytes, at));
        try (FileChannel file = FileChannel.open(Path.of("replayed"), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
            for (long i = 0; i < blocks; i++) file.write(block.clear());
            long start = System.nanoTime();
            for (file.position(0); file.read(block.clear()) > 0; ) {
                for (int at = 0; at < block.position(); at += RECORD_BYTES) {
                    if (block.getInt(at) != checksum(crc, bytes, at)) throw new IOException("a record has changed");
                }
            }
            System.out.println("seconds " + (System.nanoTime() - start) / 1e9);
        }
    }

    private static int checksum(CRC32C crc, byte[] bytes, int record) {
        crc.reset();
        crc.update(bytes, record + Integer.BYTES, RECORD_BYTES - Integer.BYTES);
        return (int) crc.getValue();
    }
}
