package vmpi.vprotocol.capture.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/** Checksums of byte ranges of files. */
final class Checksums {
    static final long TOO_SHORT = -1;

    private static final int PIECE_BYTES = 256 << 10;

    private Checksums() {}

    /** The CRC-32C, or {@link #TOO_SHORT}. */
    static long of(FileChannel file, long offset, long length) throws IOException {
        CRC32C crc = new CRC32C();
        ByteBuffer piece = ByteBuffer.allocate((int) Math.min(length, PIECE_BYTES));
        for (long done = 0; done < length; ) {
            int count = file.read(piece.clear().limit((int) Math.min(piece.capacity(), length - done)), offset + done);
            if (count < 0) {
                return TOO_SHORT;
            }
            crc.update(piece.flip());
            done += count;
        }
        return crc.getValue();
    }
}
