package vmpi.vprotocol.log;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The choices that a rank has made since one update of its copy, as a {@link RunWriter} writes them. Each update after a run has
 * begun gives the next one a higher number.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Run(long number, byte[] bytes) {
    public static final Run NONE = new Run(0, new byte[0]);

    public static Run read(DataInput in) throws IOException {
        long number = in.readLong();
        byte[] bytes = new byte[in.readUnsignedShort()];
        in.readFully(bytes);
        return new Run(number, bytes);
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(number);
        out.writeShort(bytes.length);
        out.write(bytes);
    }

    /** Whichever goes further. */
    public Run or(Run other) {
        return other.number > number || (other.number == number && other.bytes.length > bytes.length) ? other : this;
    }
}
