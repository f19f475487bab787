package vmpi.output;

import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * What is recorded of a line that has been shown, or of a part of one: a prompt, or a section of a very long line.
 *
 * <pre>
 * fingerprint  bits 0-15 length, 16-31 the low half of the CRC-32, 32-63 the CRC-32C
 * where        bit 0 ends a line, 1 follows a tag, 2 is an extra line, 3-50 offset in the target, 51-62 the target,
 *              63 is being withdrawn in words
 * </pre>
 */
record Piece(long fingerprint, long where) {
    static final int BYTES = 2 * Long.BYTES;
    static final int LONGEST = 0xFFFF;
    static final int LAST_TARGET = 0xFFF;

    static final int ENDS_LINE = 1;
    static final int TAGGED = 2;

    /** Only a process that jumped to a checkpoint printed it, so other processes need not repeat it. */
    static final int EXTRA = 4;

    /** Its record has been trimmed or lost. It equals no text, and lies in no target. */
    static final Piece UNKNOWN = new Piece(0, 0);

    private static final int FLAG_BITS = 3;
    private static final int OFFSET_BITS = 48;

    static Piece of(long fingerprint, int target, long offset, int flags) {
        return new Piece(fingerprint, (((long) target << OFFSET_BITS | offset) << FLAG_BITS) | flags);
    }

    static long fingerprint(byte[] bytes, int offset, int length) {
        CRC32C high = new CRC32C();
        CRC32 low = new CRC32();
        high.update(bytes, offset, length);
        low.update(bytes, offset, length);
        return high.getValue() << 32 | (low.getValue() & 0xFFFF) << 16 | length;
    }

    int length() {
        return (int) fingerprint & LONGEST;
    }

    /** Orders pieces as they were written. */
    long place() {
        return (where & Long.MAX_VALUE) >>> FLAG_BITS;
    }

    /** The number that {@link OutputHistory} has for the file or stream. */
    int target() {
        return (int) (place() >>> OFFSET_BITS);
    }

    /** Of its text, which follows the tag. */
    long offset() {
        return place() & ((1L << OFFSET_BITS) - 1);
    }

    long end() {
        return offset() + length();
    }

    boolean is(int flag) {
        return (where & flag) != 0;
    }

    /**
     * Whether the user may have been told that it is withdrawn. If it is printed again, it must then be shown again.
     */
    boolean isDoomed() {
        return where < 0;
    }

    Piece doomed() {
        return new Piece(fingerprint, where | Long.MIN_VALUE);
    }

    /** The same text in no target, so that it is never cut out of a file. */
    Piece pinned() {
        return new Piece(fingerprint, where & ((1 << FLAG_BITS) - 1));
    }

    Piece movedBack(long bytes) {
        return new Piece(fingerprint, where - (bytes << FLAG_BITS));
    }
}
