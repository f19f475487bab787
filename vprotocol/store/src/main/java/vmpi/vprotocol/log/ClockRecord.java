package vmpi.vprotocol.log;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * The head of an entry in the clock log; reusable. A <em>series</em> is one strand's readings of one clock, or of another
 * source. An entry says that its reading number {@code count}, from 1, has been taken. Its body holds the changes of
 * value that led there. Format 1 has no bodies, and at most one change, in the head. Little-endian.
 *
 * <pre>
 *  0-7   the series
 *  8-15  the count
 * 16-23  format 1: the value, in nanoseconds
 * 24     format 1: 1 if the value is new, and otherwise not given
 * 25     1 if the series is a class initialiser's, whose entries are repeated at each checkpoint
 * 26-27  zero
 * </pre>
 */
public final class ClockRecord {
    public static final int BYTES = 28;

    private static final int SERIES = 0;
    private static final int COUNT = 8;
    private static final int VALUE = 16;
    private static final int CHANGE = 24;
    private static final int LASTING = 25;

    public long series;
    public long count;
    public long valueNs;
    public boolean change;
    public boolean lasting;

    public void encode(MutableDirectBuffer head) {
        head.putLong(SERIES, series, LITTLE_ENDIAN);
        head.putLong(COUNT, count, LITTLE_ENDIAN);
        head.putLong(VALUE, valueNs, LITTLE_ENDIAN);
        head.putByte(CHANGE, (byte) (change ? 1 : 0));
        head.putByte(LASTING, (byte) (lasting ? 1 : 0));
    }

    public void decode(DirectBuffer head) {
        series = head.getLong(SERIES, LITTLE_ENDIAN);
        count = head.getLong(COUNT, LITTLE_ENDIAN);
        valueNs = head.getLong(VALUE, LITTLE_ENDIAN);
        change = head.getByte(CHANGE) != 0;
        lasting = head.getByte(LASTING) != 0;
    }
}
