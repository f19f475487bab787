package bench;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The least that moves bytes from one core to another: slots that each start with a flag. It matches and checks nothing. */
final class BareRing {
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final VarHandle ARRAY_WORD =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int LINE = 64;
    private static final int BYTES = 2 << 20;

    /** Where the two ends keep their counts, each on lines of its own. */
    private static final int WRITTEN = 0;

    private static final int KNOWN_READ = Long.BYTES;
    private static final int READ = 4 * LINE;
    private static final int PUBLISHED_READ = 8 * LINE;
    private static final int FIRST_SLOT = 12 * LINE;

    private final ByteBuffer memory;
    private final int pieceBytes;
    private final int payloadOffset;
    private final int slotBytes;
    private final int slots;

    BareRing(int pieceBytes) {
        this.pieceBytes = pieceBytes;
        this.payloadOffset = pieceBytes == Long.BYTES ? Long.BYTES : LINE;
        this.slotBytes = pieceBytes == Long.BYTES ? LINE : LINE + pieceBytes;
        this.slots = BYTES / Math.max(LINE, pieceBytes);
        this.memory = ByteBuffer.allocateDirect(FIRST_SLOT + slots * slotBytes + 2 * LINE)
                .alignedSlice(LINE)
                .order(ByteOrder.nativeOrder());
    }

    /** Sends one piece, if there is room. */
    boolean offer(byte[] data, int from) {
        long written = memory.getLong(WRITTEN);
        if (written - memory.getLong(KNOWN_READ) == slots) {
            memory.putLong(KNOWN_READ, (long) WORD.getAcquire(memory, PUBLISHED_READ));
            return false;
        }
        int slot = slot(written);
        if (pieceBytes == Long.BYTES) {
            memory.putLong(slot + payloadOffset, (long) ARRAY_WORD.get(data, from));
        } else {
            memory.put(slot + payloadOffset, data, from, pieceBytes);
        }
        WORD.setRelease(memory, slot, written + 1);
        memory.putLong(WRITTEN, written + 1);
        return true;
    }

    /** Receives one piece, if there is one. */
    boolean poll(byte[] data, int from) {
        long read = memory.getLong(READ);
        int slot = slot(read);
        if ((long) WORD.getAcquire(memory, slot) != read + 1) {
            return false;
        }
        if (pieceBytes == Long.BYTES) {
            ARRAY_WORD.set(data, from, memory.getLong(slot + payloadOffset));
        } else {
            memory.get(slot + payloadOffset, data, from, pieceBytes);
        }
        memory.putLong(READ, read + 1);
        WORD.setRelease(memory, PUBLISHED_READ, read + 1);
        return true;
    }

    private int slot(long count) {
        return FIRST_SLOT + (int) (count & (slots - 1)) * slotBytes;
    }
}
