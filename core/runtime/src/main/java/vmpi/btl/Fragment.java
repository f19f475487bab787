package vmpi.btl;

import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;

/**
 * What a transport moves at once: five header words, which mean nothing to it, and a piece of a payload. Fragments
 * come from a {@link FragmentPool}.
 */
public final class Fragment {
    public static final int HEADER_BYTES = 5 * Long.BYTES;

    /** Where a fragment's bytes live. */
    public enum Storage {
        /** It holds an eager payload, or a piece of one. */
        EAGER,
        /** It holds one piece of a pipelined payload, up to the maximum send size. */
        MAX,
        /** It holds nothing, and points at the caller's buffer. */
        USER
    }

    private static final Region NOTHING = new Region();

    public long word0;
    public long word1;
    public long word2;
    public long word3;
    public long word4;

    private final Storage storage;
    private Region source;
    private long position;
    private int length;
    private boolean pipelined;
    private boolean followed;

    @Nullable
    Fragment nextFree;

    Fragment(Storage storage, int capacity) {
        this.storage = storage;
        this.source = storage == Storage.USER ? NOTHING : Region.of(new byte[capacity]);
    }

    /** Makes a user fragment point at a whole payload, which must stay as it is while the fragment is in use. */
    public Fragment pointAt(Region payload) {
        return point(payload, 0, (int) payload.length(), false);
    }

    /** Makes a user fragment point at one piece of a pipelined payload. */
    public Fragment pointAtPiece(Region payload, long position, int length) {
        return point(payload, position, length, true);
    }

    /** Makes a user fragment point at a payload that lies within other memory, and is not pipelined. */
    public Fragment pointInto(Region memory, long position, int length) {
        return point(memory, position, length, false);
    }

    public Fragment pointAtNothing() {
        return point(NOTHING, 0, 0, false);
    }

    public Storage storage() {
        return storage;
    }

    /** The length of the payload. */
    public int length() {
        return length;
    }

    /** Whether more pieces follow as fast as they are taken, so that a transport should buffer only a few. */
    public boolean isPipelined() {
        return pipelined;
    }

    /** Says that another fragment follows at once, so that a transport may send both together. */
    public void expectNext() {
        followed = true;
    }

    public boolean isFollowed() {
        return followed;
    }

    /** As {@link Region#address}. */
    public long address() {
        return source.address(position, length);
    }

    /** Copies the payload to raw memory. */
    public void read(@Nullable Object target, long targetOffset) {
        source.read(position, target, targetOffset, length);
    }

    /** Copies the first {@code count} bytes of the payload into a region. */
    public void copyTo(Region target, long targetPosition, long count) {
        source.copyTo(position, target, targetPosition, count);
    }

    int capacity() {
        return (int) source.length();
    }

    void copyFrom(Fragment other) {
        word0 = other.word0;
        word1 = other.word1;
        word2 = other.word2;
        word3 = other.word3;
        word4 = other.word4;
        length = other.length;
        pipelined = other.pipelined;
        other.copyTo(source, 0, length);
    }

    @SuppressWarnings("ReferenceEquality")
    private Fragment point(Region source, long position, int length, boolean pipelined) {
        if (storage != Storage.USER) {
            throw new IllegalStateException("a fragment of class " + storage + " has storage of its own");
        }
        if (this.source != source) {
            this.source = source;
        }
        this.position = position;
        this.length = length;
        this.pipelined = pipelined;
        this.followed = false;
        return this;
    }
}
