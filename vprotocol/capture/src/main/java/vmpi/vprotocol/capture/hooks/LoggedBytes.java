package vmpi.vprotocol.capture.hooks;

/** Logs an array as readings of eight bytes each. */
final class LoggedBytes {
    private LoggedBytes() {}

    /** Logs the bytes, or in a replay overwrites them with the logged ones. */
    static void read(long key, byte[] bytes) {
        for (int start = 0; start < bytes.length; start += Long.BYTES) {
            int end = Math.min(bytes.length, start + Long.BYTES);
            long word = 0;
            for (int i = end - 1; i >= start; i--) {
                word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
            }
            word = FactHooks.gauge(word, key);
            for (int i = start; i < end; i++, word >>>= Byte.SIZE) {
                bytes[i] = (byte) word;
            }
        }
    }
}
