package vmpi.vprotocol.capture.strand;

import vmpi.vprotocol.store.Words;

/** Bytes in {@link Words}, six to a word and lowest first, so that they too are stored under parity. */
final class WordBytes {
    static final int PER_WORD = 6;

    private WordBytes() {}

    /** Stores the words that hold {@code bytes} from {@code from} up to {@code to}. The first byte is at {@code offset}. */
    static void write(Words words, int offset, byte[] bytes, int from, int to) {
        for (int index = from / PER_WORD; index * PER_WORD < to; index++) {
            long word = 0;
            for (int i = Math.min(to, (index + 1) * PER_WORD) - 1; i >= index * PER_WORD; i--) {
                word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
            }
            words.set(offset + index * Long.BYTES, word);
        }
    }

    static byte[] read(Words words, int offset, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (words.get(offset + i / PER_WORD * Long.BYTES) >>> (i % PER_WORD * Byte.SIZE));
        }
        return bytes;
    }
}
