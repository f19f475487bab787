package vmpi.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.agrona.ExpandableArrayBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The identity hashes of the objects in a checkpoint, in the order in which deserialisation makes them. The agent gives
 * each object its hash back before any table can ask for it, so that tables iterate as they did.
 */
public final class SavedHashes {
    private static final ThreadLocal<@Nullable SavedHashes> RESTORING = new ThreadLocal<>();

    private final ArrayDeque<ByteBuffer> pieces = new ArrayDeque<>();

    /** Gathers the hashes of the objects that are being serialised. */
    public static final class Writer {
        private final ExpandableArrayBuffer hashes = new ExpandableArrayBuffer();
        private int length;

        /** It leaves out the kinds that are not made field by field. */
        public void add(Object object) {
            if (!(object instanceof String || object instanceof Enum || object instanceof Record)
                    && !object.getClass().isArray()) {
                hashes.putInt(length, System.identityHashCode(object), ByteOrder.BIG_ENDIAN);
                length += Integer.BYTES;
            }
        }

        /** Those that have been added since the last call. */
        public byte[] take() {
            byte[] piece = Arrays.copyOf(hashes.byteArray(), length);
            length = 0;
            return piece;
        }
    }

    /** Until {@link #end}, the objects that this thread deserialises get the hashes that are added here. */
    public static SavedHashes begin() {
        SavedHashes hashes = new SavedHashes();
        RESTORING.set(hashes);
        return hashes;
    }

    public static void end() {
        RESTORING.remove();
    }

    public static boolean isRestoring() {
        return RESTORING.get() != null;
    }

    /** The hash for the object that this thread has just made, or 0 if it is restoring none. */
    public static int next() {
        SavedHashes restoring = RESTORING.get();
        return restoring == null ? 0 : restoring.take();
    }

    public void add(byte[] piece) {
        if (piece.length > 0) {
            pieces.add(ByteBuffer.wrap(piece));
        }
    }

    private int take() {
        ByteBuffer piece = pieces.peek();
        if (piece == null) {
            return 0;
        }
        int hash = piece.getInt();
        if (!piece.hasRemaining()) {
            pieces.remove();
        }
        return hash;
    }
}
