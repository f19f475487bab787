package vmpi.vprotocol.file;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Collection;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.bytes.MappedFile;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueStore;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * Opens tailers that are safe on a damaged queue. A stock one trusts its files: it waits for seconds at a damaged header,
 * and maps wherever a length or an index points, which beyond the file's end is a SIGBUS.
 */
final class ReadOnlyQueues {
    /** The least that Chronicle allows. A whole file has more than this and its overlap after its last document. */
    private static final long CHUNK_BYTES = 128 << 10;

    /** What Chronicle maps beyond the end of a chunk of that size. */
    private static final long OVERLAP_BYTES = 64 << 10;

    private ReadOnlyQueues() {}

    /** The caller closes the tailer and its queue. {@code file} is the segment's cycle file. */
    static ExcerptTailer openTailer(Segment segment, FileChannel file) throws IOException {
        if (!hasChunk(file, 0)) {
            throw new DamagedLogException(segment.file() + " is cut short, at " + file.size() + " bytes");
        }
        return Queues.quietly(() -> open(segment, file));
    }

    private static ExcerptTailer open(Segment segment, FileChannel file) {
        SingleChronicleQueue queue = null;
        try {
            queue = Queues.configure(new BuilderWithoutMetadata())
                    .path(segment.folder())
                    .readOnly(true)
                    .blockSize(CHUNK_BYTES)
                    .timeoutMS(1)
                    .build();
            try (SingleChronicleQueueStore store = queue.storeForCycle(0, 0, false, null)) {
                if (store == null) {
                    throw new IllegalStateException("it has no header");
                }
                try (MappedBytes bytes = store.bytes()) {
                    keepInside(file, bytes.mappedFile());
                }
                ExcerptTailer tailer = queue.createTailer();
                tailer.singleThreadedCheckDisabled(true);
                return tailer;
            }
        } catch (Exception | AssertionError e) {
            CloseHelper.quietClose(queue);
            throw failure(segment, e);
        }
    }

    /** Chronicle's exceptions do not tell damage from a lack of descriptors or memory, but the system's own do. */
    private static RuntimeException failure(Segment segment, Throwable thrown) {
        IOException refusal = Failures.systemRefusal(thrown);
        return refusal != null && FileDisk.exists(segment.file())
                ? Surroundings.fault("cannot read " + segment.file(), refusal)
                : new DamagedLogException(
                        segment.file() + " is cut short or altered: its header is unreadable", thrown);
    }

    /**
     * Chronicle extends its list of chunks before it maps one, and has no hook that comes earlier. So the list is replaced
     * by one that refuses to extend beyond the file.
     */
    private static void keepInside(FileChannel file, MappedFile mapped) {
        try {
            Field chunks = mapped.getClass().getDeclaredField("stores");
            chunks.setAccessible(true);
            chunks.set(mapped, new ChunksInside(file, (Collection<?>) chunks.get(mapped)));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of Chronicle maps its files in an unknown way", e);
        }
    }

    private static boolean hasChunk(FileChannel file, int chunk) throws IOException {
        return (chunk + 1L) * CHUNK_BYTES + OVERLAP_BYTES <= file.size();
    }

    @SuppressWarnings("serial")
    private static final class ChunksInside extends ArrayList<@Nullable Object> {
        private final FileChannel file;

        ChunksInside(FileChannel file, Collection<?> mapped) {
            super(mapped);
            this.file = file;
        }

        @Override
        public boolean add(@Nullable Object chunk) {
            try {
                if (!hasChunk(file, size())) {
                    throw new IllegalStateException("a length or an index points beyond the end of the file");
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return super.add(chunk);
        }
    }

    /**
     * Never looks at {@code metadata.cq4t}, which says nothing that is not known here, and is not forced to disk. Chronicle
     * would wait for a damaged one, and make the folder anew if it has just been trimmed away.
     */
    private static final class BuilderWithoutMetadata extends SingleChronicleQueueBuilder {
        private static final File NO_FOLDER = new File("/dev/null");

        @Override
        protected void initializeMetadata() {
            File folder = path();
            path(NO_FOLDER);
            super.initializeMetadata();
            path(folder);
        }
    }
}
