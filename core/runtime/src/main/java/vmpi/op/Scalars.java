package vmpi.op;

import org.agrona.UnsafeApi;
import vmpi.memory.Element;
import vmpi.memory.Region;

/** Single values in contiguous regions, at positions that the caller has checked and that need not be aligned. */
final class Scalars {
    private Scalars() {}

    static long integer(Element element, Region data, long position) {
        Object base = data.base();
        long at = data.offset() + position;
        return switch (element) {
            case BYTE, BOOLEAN -> Byte.toUnsignedInt(UnsafeApi.getByte(base, at));
            case CHAR -> UnsafeApi.getCharUnaligned(base, at);
            case SHORT -> UnsafeApi.getShortUnaligned(base, at);
            case INT, FLOAT -> UnsafeApi.getIntUnaligned(base, at);
            case LONG, DOUBLE -> UnsafeApi.getLongUnaligned(base, at);
        };
    }

    static double real(Element element, Region data, long position) {
        long bits = integer(element, data, position);
        return element == Element.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    static void putNarrow(Element element, Region data, long position, int value) {
        if (element.bytes() == Byte.BYTES) {
            UnsafeApi.putByte(data.base(), data.offset() + position, (byte) value);
        } else {
            UnsafeApi.putShortUnaligned(data.base(), data.offset() + position, (short) value);
        }
    }

    static void putReal(Element element, Region data, long position, double value) {
        if (element == Element.FLOAT) {
            UnsafeApi.putIntUnaligned(data.base(), data.offset() + position, Float.floatToRawIntBits((float) value));
        } else {
            UnsafeApi.putLongUnaligned(data.base(), data.offset() + position, Double.doubleToRawLongBits(value));
        }
    }
}
