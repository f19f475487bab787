package vmpi.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import vmpi.group.PeerGroup;

/**
 * The pointer that all ranks of a file share. A collective call sets it without touching the disk: that starts a new
 * <em>round</em>, whose first value every rank knows. Moves by single ranks go through a locked side file.
 *
 * <p>The side file is big-endian longs: 0 round, 1 value, and for each rank the number of its last move and the value
 * that the move found. A move that a kill makes a rank repeat therefore moves nothing twice.
 */
final class SharedPointer {
    private static final int ROUND = 0;
    private static final int VALUE = Long.BYTES;
    private static final int RANKS = 2 * Long.BYTES;
    private static final int RANK_BYTES = 2 * Long.BYTES;

    private final FileActions effects;
    private final Path path;
    private final int rank;
    private final int ranks;
    private long round = 1;
    private long first;
    private long moves;

    /** Collective. */
    SharedPointer(FileActions effects, Path file, PeerGroup peerGroup) {
        this.effects = effects;
        this.path = Path.of(
                new String(effects.together(() -> besides(file).toString().getBytes(UTF_8)), UTF_8));
        this.rank = peerGroup.rank();
        this.ranks = peerGroup.size();
    }

    long get() {
        return FileActions.number(effects.once(this::read));
    }

    /** Collective: the value once all ranks have arrived. */
    long settle() {
        return FileActions.number(effects.together(this::read));
    }

    /** Every rank calls this with the same value, after {@link #settle} or another point that all have reached. */
    void set(long value) {
        round++;
        first = value;
    }

    /** Adds to the pointer, and returns what it was. */
    long advance(long distance) {
        moves++;
        return FileActions.number(effects.once(() -> FileActions.answer(move(distance))));
    }

    void delete() throws IOException {
        Files.deleteIfExists(path);
    }

    void save(DataOutput out) throws IOException {
        out.writeLong(round);
        out.writeLong(first);
        out.writeLong(moves);
    }

    void restore(DataInput in) throws IOException {
        round = in.readLong();
        first = in.readLong();
        moves = in.readLong();
    }

    private byte[] read() throws IOException {
        if (!Files.exists(path)) {
            return FileActions.answer(first);
        }
        synchronized (Storage.LOCKING) {
            try (FileChannel file = FileChannel.open(path);
                    FileLock unused = file.lock(0, Long.MAX_VALUE, true)) {
                return FileActions.answer(value(table(file)));
            }
        }
    }

    private long move(long distance) throws IOException {
        synchronized (Storage.LOCKING) {
            try (FileChannel file = FileChannel.open(
                            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
                    FileLock unused = file.lock()) {
                return move(file, distance);
            }
        }
    }

    private long move(FileChannel file, long distance) throws IOException {
        ByteBuffer table = table(file);
        int own = RANKS + rank * RANK_BYTES;
        if (table.getLong(own) != moves) {
            long found = value(table);
            table.putLong(ROUND, round)
                    .putLong(VALUE, found + distance)
                    .putLong(own, moves)
                    .putLong(own + Long.BYTES, found);
            while (table.hasRemaining()) {
                file.write(table, table.position());
            }
        }
        return table.getLong(own + Long.BYTES);
    }

    private long value(ByteBuffer table) {
        return table.getLong(ROUND) == round ? table.getLong(VALUE) : first;
    }

    private ByteBuffer table(FileChannel file) throws IOException {
        int bytes = RANKS + ranks * RANK_BYTES;
        return ByteBuffer.wrap(Arrays.copyOf(Channels.newInputStream(file).readNBytes(bytes), bytes));
    }

    /** A new name in the file's folder, which all hosts can reach, or in the temporary one if that is not writable. */
    private static Path besides(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        Path home = folder != null && Files.isWritable(folder) ? folder : Path.of(System.getProperty("java.io.tmpdir"));
        return home.resolve(
                ".vmpi-pointer-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    }
}
