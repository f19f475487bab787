package bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * A virtual machine may give its free memory back to the host within seconds, and a new page of a file then costs several
 * times as much. Which of two rivals meets such memory is luck, unless both have it recycled before each round.
 */
final class FreeMemory {
    static final String RECYCLED = "-Dbench.recycle=true";

    private static final boolean WANTED = Boolean.getBoolean("bench.recycle");
    private static final int RECORD_BYTES = 128;
    private static final int SPARE_BYTES = 8 << 20;

    private FreeMemory() {}

    /** If asked to, writes and deletes a file that is larger than the log of so many messages. */
    static void recycle(int rank, long messages, long bytesEach) {
        if (!WANTED) {
            return;
        }
        try (FileChannel file = FileChannel.open(Path.of("recycled-" + rank), CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
            ByteBuffer block = ByteBuffer.allocate(256 << 10);
            for (long left = messages * (RECORD_BYTES + bytesEach) + SPARE_BYTES; left > 0; ) {
                left -= file.write(block.clear());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
