package vmpi.vprotocol.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;

/**
 * Writes from start to end over a file whose old bytes are not needed. A write that ended inside a page which the system has dropped
 * from its cache would wait for the disk to read that page. So the rest of such a page is filled with zeros.
 */
final class Overwriter {
    static final int PAGE_BYTES = 4096;

    private static final byte[] ZEROS = new byte[PAGE_BYTES];

    private final FileChannel file;
    private long oldBytes;
    private @Nullable ByteBuffer page;

    Overwriter(FileChannel file) {
        this.file = file;
    }

    /** Nothing after these bytes may have been written yet. */
    void write(ByteBuffer bytes, long position) throws IOException {
        if (page == null) {
            oldBytes = file.size();
            page = ByteBuffer.allocate(PAGE_BYTES);
        }
        long end = position + bytes.remaining();
        long lastPage = end & -PAGE_BYTES;
        if (lastPage < position || lastPage == end || lastPage >= oldBytes) {
            UninterruptibleFiles.write(file, bytes, position);
            return;
        }
        int limit = bytes.limit();
        UninterruptibleFiles.write(file, bytes.limit(limit - (int) (end - lastPage)), position);
        page.clear().put(bytes.limit(limit)).put(ZEROS, 0, page.remaining());
        UninterruptibleFiles.write(file, page.flip(), lastPage);
    }
}
