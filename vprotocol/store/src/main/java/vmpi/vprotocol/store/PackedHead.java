package vmpi.vprotocol.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.UnsafeApi;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** The head of a message or an event, as little-endian numbers that go straight into a record. Reusable. */
public final class PackedHead {
    public static final int BYTES = 4 * Long.BYTES + Integer.BYTES;

    private final UnsafeBuffer bytes = new UnsafeBuffer(new byte[BYTES]);
    private long at0;
    private long at8;
    private long at16;
    private long at24;
    private int at32;

    /** Eight bytes, made of the first four and the next four. */
    public static long join(int first, int next) {
        return (long) next << Integer.SIZE | Integer.toUnsignedLong(first);
    }

    /** Each number is named after its offset. */
    public PackedHead set(long at0, long at8, long at16, long at24, int at32) {
        this.at0 = at0;
        this.at8 = at8;
        this.at16 = at16;
        this.at24 = at24;
        this.at32 = at32;
        return this;
    }

    /** They are valid until the next call. */
    public DirectBuffer bytes() {
        bytes.putLong(0, at0, LITTLE_ENDIAN);
        bytes.putLong(8, at8, LITTLE_ENDIAN);
        bytes.putLong(16, at16, LITTLE_ENDIAN);
        bytes.putLong(24, at24, LITTLE_ENDIAN);
        bytes.putInt(32, at32, LITTLE_ENDIAN);
        return bytes;
    }

    /** Stores it in raw memory, unchecked. */
    void store(@Nullable Object base, long address) {
        UnsafeApi.putLongUnaligned(base, address, at0, false);
        UnsafeApi.putLongUnaligned(base, address + 8, at8, false);
        UnsafeApi.putLongUnaligned(base, address + 16, at16, false);
        UnsafeApi.putLongUnaligned(base, address + 24, at24, false);
        UnsafeApi.putIntUnaligned(base, address + 32, at32, false);
    }
}
