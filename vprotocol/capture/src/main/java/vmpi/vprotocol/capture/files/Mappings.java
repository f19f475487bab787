package vmpi.vprotocol.capture.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.agrona.BufferUtil;
import org.jspecify.annotations.Nullable;

/**
 * The parts of files that the program has mapped for reading, so that an image need not hold their bytes. A later mapping at the same
 * address takes the place of one that has ended. Any thread may call it.
 */
public final class Mappings {
    /**
     * What an image holds of a mapping.
     *
     * @param file as {@link OpenFile#describeForImage} gives it
     * @param checksum as a replay checks it
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Part(byte[] file, long offset, long length, long checksum) {}

    private record Mapped(Part part, Path path, @Nullable FileFacts facts) {
        Mapped(Part part, OpenFile file) {
            this(
                    part,
                    file.presentName().path(),
                    FileFacts.of(file.presentName().path()));
        }
    }

    private final TreeMap<Long, Mapped> byAddress = new TreeMap<>();
    private final ProgramFiles files;

    Mappings(ProgramFiles files) {
        this.files = files;
    }

    /** The system has made a mapping here. {@code part} is null unless it is of that file, and only for reading. */
    public synchronized void add(long address, long length, OpenFile file, @Nullable Part part) {
        for (Map.Entry<Long, Mapped> ended;
                (ended = byAddress.lowerEntry(address + length)) != null && endOf(ended) > address; ) {
            byAddress.remove(ended.getKey());
        }
        if (part != null) {
            byAddress.put(address, new Mapped(part, file));
        }
    }

    /** The mapping with which a buffer ends. Empty if there is none, or if its file has changed since. */
    public synchronized Optional<Part> endingAt(long address) {
        return Optional.ofNullable(byAddress.lowerEntry(address))
                .filter(entry -> endOf(entry) == address)
                .map(Map.Entry::getValue)
                .filter(mapped -> mapped.facts() != null && Objects.equals(mapped.facts(), FileFacts.of(mapped.path())))
                .map(Mapped::part);
    }

    /** Maps that part anew, and returns a buffer of its last bytes. If the file has changed, the rank cannot go on. */
    public MappedByteBuffer mapAgain(Part part, int bytes) {
        OpenFile file = files.reopen(part.file());
        try {
            file.requireMapped(part);
            long skipped = part.length() - bytes;
            MappedByteBuffer buffer = file.channel().map(FileChannel.MapMode.READ_ONLY, part.offset() + skipped, bytes);
            add(BufferUtil.address(buffer) - skipped, part.length(), file, part);
            return buffer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            file.close();
        }
    }

    private static long endOf(Map.Entry<Long, Mapped> entry) {
        return entry.getKey() + entry.getValue().part().length();
    }
}
