package vmpi.vprotocol.store;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;

/** Reads segments with Chronicle alone. */
final class StockTailer {
    private StockTailer() {}

    /** This is the example in docs/log-format.md. */
    static void read(Path segment, BiConsumer<byte[], byte[]> entries) {
        try (ChronicleQueue queue =
                ChronicleQueue.singleBuilder(segment).readOnly(true).build()) {
            ExcerptTailer tailer = queue.createTailer();
            byte[] head = null;
            ByteBuffer body = null;
            for (Bytes<?> in = Bytes.allocateElasticOnHeap(); tailer.readBytes(in.clear()); ) {
                int headBytes = in.readInt(4);
                int pieceBytes = in.readInt(8);
                for (in.readSkip(24); in.readRemaining() > 0; in.readSkip(-in.readPosition() & 7)) {
                    in.readSkip(4); // the record's checksum
                    if (body == null) {
                        body = ByteBuffer.allocate((int) in.readLong());
                        head = new byte[headBytes];
                        in.read(head);
                    }
                    byte[] piece = new byte[Math.min(pieceBytes, body.remaining())];
                    in.read(piece);
                    if (!body.put(piece).hasRemaining()) {
                        entries.accept(head, body.array());
                        body = null;
                    }
                }
            }
        }
    }

    /** How many documents are marked as beginning an entry that goes on in the next. */
    static long dividedEntries(List<Path> segments) {
        long count = 0;
        for (Path segment : segments) {
            try (ChronicleQueue queue =
                    ChronicleQueue.singleBuilder(segment).readOnly(true).build()) {
                ExcerptTailer tailer = queue.createTailer();
                for (Bytes<?> in = Bytes.allocateElasticOnHeap(); tailer.readBytes(in.clear()); ) {
                    count += in.readInt(12) == 2 ? 1 : 0;
                }
            }
        }
        return count;
    }
}
