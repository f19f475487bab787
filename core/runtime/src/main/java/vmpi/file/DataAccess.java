package vmpi.file;

import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32C;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.memory.Region;

/** Moves items between a program's buffers and a view of the file. Each method returns the bytes that it moved. */
final class DataAccess {
    /** A longer read of a file that is open only for reading is logged as a checksum, and done again in a replay. */
    private static final long LOGGED_READ_BYTES = 64 << 10;

    /** A logged read is cut into pieces of this size. */
    private static final int PIECE_BYTES = 16 << 20;

    private static final int ATOMIC_PIECE_BYTES = 1 << 30;

    private final FileActions effects;
    private final Storage storage;

    /** The same file, for the reads that a replay makes again. They are captured like those of any input. */
    private final Storage input;

    private final AccessMode mode;

    DataAccess(FileActions effects, Storage storage, AccessMode mode) {
        this.effects = effects;
        this.storage = storage;
        this.input = new Storage(storage.path(), mode);
        this.mode = mode;
    }

    void close() throws IOException {
        input.close();
    }

    long write(View view, long offset, Region data, TypeMap type, boolean atomic) {
        long position = view.position(offset);
        Region converted = view.isReversed() ? type.reverseBytes(Packing.copyOf(data)) : data;
        effects.once(FileActions.silent(() -> storage.write(view, position, converted, atomic)));
        return data.length();
    }

    long read(View view, long offset, Region into, TypeMap type, boolean atomic) {
        if (!view.isReversed()) {
            return readBytes(view, view.position(offset), into, atomic);
        }
        Region packed = Packing.allocate(into.length());
        long bytes = readBytes(view, view.position(offset), packed, atomic);
        type.reverseBytes(packed).copyTo(0, into, 0, bytes);
        return bytes;
    }

    private long readBytes(View view, long position, Region into, boolean atomic) {
        boolean logged = mode.writes() || mode.deletesOnClose() || into.length() <= LOGGED_READ_BYTES;
        long done = 0;
        while (done < into.length()) {
            byte[] piece = new byte[(int) Math.min(atomic ? ATOMIC_PIECE_BYTES : PIECE_BYTES, into.length() - done)];
            long from = position + done;
            byte[] found = logged
                    ? effects.once(() -> cut(piece, storage.read(view, from, Region.of(piece), atomic)))
                    : readChecked(view, from, piece);
            Region.of(found).copyTo(0, into, done, found.length);
            done += found.length;
            if (found.length < piece.length) {
                break;
            }
        }
        return done;
    }

    private byte[] readChecked(View view, long position, byte[] piece) {
        byte[] answer = effects.repeatable("the file " + storage.path(), () -> {
            long length = input.read(view, position, Region.of(piece), false);
            CRC32C checksum = new CRC32C();
            checksum.update(piece);
            return FileActions.answer(length << Integer.SIZE | checksum.getValue());
        });
        return cut(piece, FileActions.number(answer) >>> Integer.SIZE);
    }

    private static byte[] cut(byte[] piece, long length) {
        return length == piece.length ? piece : Arrays.copyOf(piece, (int) length);
    }
}
