package vmpi.file;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.List;
import vmpi.comm.Resource;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;

/**
 * The bytes of a file that one rank sees: those of {@code fileType}, repeated from {@code displacement} on. An
 * <em>offset</em> counts elementary types within the view, and a <em>position</em> counts its bytes.
 */
public record View(long displacement, TypeMap elementary, TypeMap fileType, String representation) {
    static final View WHOLE = new View(0, TypeMap.BYTE, TypeMap.BYTE, "native");

    private static final String EXTERNAL = "external32";

    /** Keeps the sum of a displacement, a position and a length from overflowing. */
    private static final long LIMIT = 1L << 60;

    public View {
        if (!List.of("native", "internal", EXTERNAL)
                .contains(Arguments.present(representation, "the data representation"))) {
            throw ErrorClass.UNSUPPORTED_DATAREP.error(
                    "the data representation is \"" + representation + "\"; it must be native, internal or external32");
        }
        if (displacement < 0 || displacement > LIMIT) {
            throw ErrorClass.ARG.error("the displacement of a view is " + displacement);
        }
        if (elementary.usable().size() == 0 || fileType.usable().size() % elementary.size() != 0) {
            throw ErrorClass.TYPE.error("a file type of " + fileType.size()
                    + " bytes is not made of elementary types of " + elementary.size());
        }
        if (fileType.trueLowerBound() < 0 || (fileType.size() > 0 && fileType.extent() <= 0)) {
            throw ErrorClass.TYPE.error("a file type must have a positive extent, and no negative displacement");
        }
    }

    static View restore(DataInput in) throws IOException {
        return new View(
                in.readLong(),
                TypeMap.decode(Resource.readWords(in)),
                TypeMap.decode(Resource.readWords(in)),
                in.readUTF());
    }

    /** The place in the file of the elementary type at this offset. */
    public long byteOffset(long offset) {
        return fileType.size() == 0 ? displacement : placeOf(position(offset));
    }

    void save(DataOutput out) throws IOException {
        out.writeLong(displacement);
        Resource.writeWords(out, elementary.encode());
        Resource.writeWords(out, fileType.encode());
        out.writeUTF(representation);
    }

    /** Whether the file's byte order is the opposite of this machine's. */
    boolean isReversed() {
        return representation.equals(EXTERNAL) && ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
    }

    long position(long offset) {
        if (offset < 0 || offset > LIMIT / elementary.size()) {
            throw ErrorClass.ARG.error("the offset in the file is " + offset);
        }
        return offset * elementary.size();
    }

    long placeOf(long position) {
        return displacement
                + fileType.displacement(position / fileType.size())
                + fileType.offsetOf(position % fileType.size());
    }

    /** The number of elementary types in an access of so many bytes. */
    long units(long bytes) {
        if (bytes % elementary.size() != 0 || (bytes > 0 && fileType.size() == 0)) {
            throw ErrorClass.TYPE.error(bytes + " bytes do not fit a view whose elementary type has "
                    + elementary.size() + ", and whose file type " + fileType.size());
        }
        return bytes / elementary.size();
    }

    /** The first offset that lies at or past the end of a file of this size. */
    long endOffset(long fileBytes) {
        if (fileType.size() == 0) {
            return 0;
        }
        long low = 0;
        long high = (fileBytes / fileType.extent() + 1) * (fileType.size() / elementary.size());
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (byteOffset(middle) < fileBytes) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
