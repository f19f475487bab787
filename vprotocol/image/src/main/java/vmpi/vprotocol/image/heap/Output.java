package vmpi.vprotocol.image.heap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;

/** Gathers small values into large writes. Numbers are in the machine's byte order, which an image names. */
public final class Output {
    static final int BUFFER_BYTES = 64 << 10;
    static final long FIRST_BYTE = UnsafeApi.arrayBaseOffset(byte[].class);

    private final Checkpointer.Sink sink;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int used;

    public Output(Checkpointer.Sink sink) {
        this.sink = sink;
    }

    public Output writeInt(int value) {
        UnsafeApi.putIntUnaligned(buffer, claim(Integer.BYTES), value);
        return this;
    }

    public Output writeLong(long value) {
        UnsafeApi.putLongUnaligned(buffer, claim(Long.BYTES), value);
        return this;
    }

    /** Any string comes back as it was, even one with half a surrogate pair. */
    @DontInline
    public Output writeText(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return writeInt(~text.length()).write(Region.of(text.toCharArray()));
            }
        }
        return writeBytes(text.getBytes(ISO_8859_1));
    }

    @DontInline
    public Output writeBytes(byte[] bytes) {
        writeInt(bytes.length).write(bytes, FIRST_BYTE, bytes.length);
        return this;
    }

    /** Passes on what has been gathered, as one piece after its length. */
    @DontInline
    public void flush() {
        sink.writeLong(used);
        sink.write(Region.of(buffer).narrow(0, used));
        used = 0;
    }

    Output write(Region bytes) {
        write(bytes.base(), bytes.offset(), bytes.length());
        return this;
    }

    /** What is longer than the buffer goes past it, between two pieces. */
    void write(@Nullable Object base, long offset, long length) {
        if (length <= BUFFER_BYTES) {
            Region.copy(base, offset, buffer, claim((int) length), length);
        } else {
            flush();
            sink.write(new Region().wrapAddress(base, offset, length));
        }
    }

    private long claim(int length) {
        if (used + length > BUFFER_BYTES) {
            flush();
        }
        used += length;
        return FIRST_BYTE + used - length;
    }
}
