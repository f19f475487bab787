package vmpi.vprotocol.image.heap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;

/** Reads what an {@link Output} has written. */
public final class Input {
    private final Checkpointer.Source source;
    private final byte[] buffer = new byte[Output.BUFFER_BYTES];
    private int length;
    private int used;

    public Input(Checkpointer.Source source) {
        this.source = source;
    }

    public int readInt() {
        return UnsafeApi.getIntUnaligned(buffer, take(Integer.BYTES));
    }

    public long readLong() {
        return UnsafeApi.getLongUnaligned(buffer, take(Long.BYTES));
    }

    public String readText() {
        int count = readInt();
        if (count >= 0) {
            return new String(readBytes(count), ISO_8859_1);
        }
        char[] characters = new char[~count];
        read(Region.of(characters));
        return new String(characters);
    }

    public byte[] readBytes() {
        return readBytes(readInt());
    }

    void read(Region into) {
        read(into.base(), into.offset(), into.length());
    }

    /** Something long follows a piece that has been used up, or one that is empty. */
    void read(@Nullable Object base, long offset, long count) {
        if (count <= Output.BUFFER_BYTES) {
            Region.copy(buffer, take((int) count), base, offset, count);
            return;
        }
        if (length == 0) {
            nextPiece();
        }
        source.read(new Region().wrapAddress(base, offset, count));
        length = 0;
        used = 0;
    }

    private byte[] readBytes(int count) {
        byte[] bytes = new byte[count];
        read(bytes, Output.FIRST_BYTE, count);
        return bytes;
    }

    private long take(int count) {
        if (used + count > length) {
            nextPiece();
        }
        used += count;
        return Output.FIRST_BYTE + used - count;
    }

    private void nextPiece() {
        length = (int) source.readLong();
        source.read(Region.of(buffer).narrow(0, length));
        used = 0;
    }
}
