package vmpi.vprotocol.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.agrona.BitUtil;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;

/**
 * An entry is a head of fixed size and a body of any size. It is stored as one or more records, each with one piece of
 * the body, and each starting on a multiple of 8 bytes. Little-endian.
 *
 * <pre>
 * first record  0-3 checksum, 4-11 length of the body, 12- head, then the first piece
 * later record  0-3 checksum, 4- the next piece
 * </pre>
 *
 * A piece is an eighth of a block of the tail, or what is left. The checksum is the CRC-32C of the rest of the record,
 * exclusive-or the low half of its position, so that a stale record in a reused tail does not pass.
 */
final class EntryFormat {
    static final int LONGEST_HEAD = 128;
    static final int CHECKSUM = 0;
    static final int BODY_LENGTH = 4;
    static final int HEAD = 12;

    private static final int PIECES_PER_BLOCK = 8;
    private static final int ALIGNMENT = 8;

    private final int headBytes;
    private final int pieceBytes;
    private final CRC32C crc = new CRC32C();
    private @Nullable ByteBuffer view;

    EntryFormat(int headBytes, int blockBytes) {
        this.headBytes = headBytes;
        this.pieceBytes = blockBytes / PIECES_PER_BLOCK;
    }

    int headBytes() {
        return headBytes;
    }

    int pieceBytes() {
        return pieceBytes;
    }

    /** Where the piece starts in the record that holds the body from {@code from} on. */
    int pieceOffset(long from) {
        return from == 0 ? HEAD + headBytes : Integer.BYTES;
    }

    int pieceLength(long bodyLength, long from) {
        return (int) Math.min(pieceBytes, bodyLength - from);
    }

    int recordBytes(long bodyLength, long from) {
        return BitUtil.align(pieceOffset(from) + pieceLength(bodyLength, from), ALIGNMENT);
    }

    int longestRecord() {
        return recordBytes(pieceBytes, 0);
    }

    /** The distance from an entry to the next. */
    long entryBytes(long bodyLength) {
        long first = recordBytes(bodyLength, 0);
        if (bodyLength <= pieceBytes) {
            return first;
        }
        long laterPieces = (bodyLength - 1) / pieceBytes;
        long whole = recordBytes(Long.MAX_VALUE, pieceBytes);
        return first + (laterPieces - 1) * whole + recordBytes(bodyLength, laterPieces * pieceBytes);
    }

    /** Writes the record that holds the body from {@code from} on, and returns its checksum. */
    int encode(MutableDirectBuffer into, int offset, long position, DirectBuffer head, Region body, long from) {
        int recordBytes = recordBytes(body.length(), from);
        into.boundsCheck(offset, recordBytes);
        into.putLong(offset + recordBytes - ALIGNMENT, 0);
        if (from == 0) {
            into.putLong(offset + BODY_LENGTH, body.length(), ByteOrder.LITTLE_ENDIAN);
            into.putBytes(offset + HEAD, head, 0, headBytes);
        }
        long piece = into.addressOffset() + offset + pieceOffset(from);
        body.read(from, into.byteArray(), piece, pieceLength(body.length(), from));
        int checksum = checksum(into, offset, recordBytes, position);
        into.putInt(offset + CHECKSUM, checksum, ByteOrder.LITTLE_ENDIAN);
        return checksum;
    }

    /** The length of an entry with a {@link PackedHead}, if its body is one piece. */
    static int packedBytes(int bodyLength) {
        return BitUtil.align(HEAD + PackedHead.BYTES + bodyLength, ALIGNMENT);
    }

    /** As the other {@code encode}, for such an entry. It checks the bounds once, and not for each field. */
    int encode(MutableDirectBuffer into, int offset, long position, PackedHead head, Region body) {
        int length = (int) body.length();
        int recordBytes = packedBytes(length);
        Objects.checkFromIndexSize(offset, recordBytes, into.capacity());
        byte[] base = into.byteArray();
        long record = into.addressOffset() + offset;
        UnsafeApi.putLong(base, record + recordBytes - ALIGNMENT, 0);
        UnsafeApi.putLongUnaligned(base, record + BODY_LENGTH, length, false);
        head.store(base, record + HEAD);
        body.read(0, base, record + HEAD + PackedHead.BYTES, length);
        int checksum = checksum(into, offset, recordBytes, position);
        UnsafeApi.putIntUnaligned(base, record + CHECKSUM, checksum, false);
        return checksum;
    }

    /** An instance serves one direct buffer at most, and any number of arrays. */
    int checksum(DirectBuffer buffer, int offset, int recordBytes, long position) {
        int start = buffer.wrapAdjustment() + offset + Integer.BYTES;
        int length = recordBytes - Integer.BYTES;
        crc.reset();
        if (buffer.byteArray() != null) {
            crc.update(buffer.byteArray(), start, length);
        } else {
            if (view == null) {
                view = Objects.requireNonNull(buffer.byteBuffer()).duplicate();
            }
            crc.update(view.limit(start + length).position(start));
        }
        return (int) crc.getValue() ^ (int) position;
    }

    /** Adds a record's checksum to that of its entry, which starts at 0. */
    static int fold(int entryChecksum, int recordChecksum) {
        return entryChecksum * 31 + recordChecksum;
    }
}
