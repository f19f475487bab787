package vmpi.vprotocol.capture.strand;

import java.util.Arrays;

/**
 * The readings at which a series took a new value, packed so that a clock that ticks every microsecond takes two bytes a
 * tick. A change is two numbers, each in groups of 7 bits, lowest first, with the top bit set on all but the last byte.
 * Both are steps from the change before, or from 0.
 *
 * <pre>
 * twice the step in the count, plus 1 if the step in the value is in thousands
 * the step in the value, with its sign moved to the lowest bit
 * </pre>
 */
final class Changes {
    /** The most bytes that a change takes. */
    static final int LONGEST = 20;

    private static final long THOUSAND = 1_000;

    private Changes() {}

    static byte[] of(long count, long value) {
        Writer writer = new Writer(LONGEST);
        writer.add(count, value);
        return Arrays.copyOf(writer.bytes, writer.length);
    }

    /** Packs changes into an array that is used again and again. */
    static final class Writer {
        final byte[] bytes;
        int length;
        private long count;
        private long value;

        Writer(int capacity) {
            bytes = new byte[capacity];
        }

        boolean hasRoom() {
            return length + LONGEST <= bytes.length;
        }

        void add(long atCount, long newValue) {
            long step = newValue - value;
            boolean thousands = step % THOUSAND == 0;
            step = thousands ? step / THOUSAND : step;
            put((atCount - count) << 1 | (thousands ? 1 : 0));
            put(step << 1 ^ step >> 63);
            count = atCount;
            value = newValue;
        }

        void clear() {
            length = 0;
            count = 0;
            value = 0;
        }

        private void put(long number) {
            long rest = number;
            for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
                bytes[length++] = (byte) (rest | 0x80);
            }
            bytes[length++] = (byte) rest;
        }
    }

    /** Steps through packed changes. Before the first, its count is 0. */
    static final class Reader {
        long count;
        long value;
        private final byte[] bytes;
        private int offset;

        Reader(byte[] bytes) {
            this.bytes = bytes;
        }

        /** Moves to the first change at or after reading number {@code wanted}; false if there is none. */
        boolean advanceTo(long wanted) {
            while (count < wanted && offset < bytes.length) {
                long counted = take();
                long signed = take();
                long step = signed >>> 1 ^ -(signed & 1);
                count += counted >>> 1;
                value += (counted & 1) == 0 ? step : step * THOUSAND;
            }
            return count >= wanted;
        }

        private long take() {
            long number = 0;
            for (int shift = 0; offset < bytes.length; shift += 7) {
                byte next = bytes[offset++];
                number |= (next & 0x7FL) << shift;
                if (next >= 0) {
                    break;
                }
            }
            return number;
        }
    }
}
