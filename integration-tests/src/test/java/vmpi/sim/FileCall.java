package vmpi.sim;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One thing that a program does with a file, which may take several operations. Unused arguments are empty or 0. */
record FileCall(Verb verb, String name, String target, int offset, Entry.Bytes data) {
    /** The answer of a call that fails. One that succeeds and finds nothing out answers 0. */
    static final long FAILED = -1;

    /** How many bytes are read of a part of a file. */
    static final int PART_BYTES = 100;

    enum Verb {
        MAKE_FOLDER,
        /** Fails if the file exists. */
        CREATE,
        APPEND,
        /** Empties the file, or creates it, and writes it. */
        REPLACE,
        OVERWRITE,
        /** To {@code offset} bytes. */
        RESIZE,
        RENAME,
        DELETE,
        LIST,
        STAT,
        READ,
        READ_PART,

        // These keep the file open. It is then known by the name that it was opened by.
        OPEN_EMPTIED,
        OPEN_TO_APPEND,
        OPEN_TO_UPDATE,
        /** Writes into a buffer, which is flushed at other places in each process. */
        PRINT,
        /** Writes at once, and flushes the buffer. */
        WRITE,
        WRITE_AT,
        READ_AT
    }

    static FileCall of(Verb verb, String name) {
        return of(verb, name, 0, new byte[0]);
    }

    static FileCall of(Verb verb, String name, int offset, byte[] data) {
        return new FileCall(verb, name, "", offset, new Entry.Bytes(data));
    }

    static FileCall rename(String name, String target) {
        return new FileCall(Verb.RENAME, name, target, 0, new Entry.Bytes(new byte[0]));
    }

    /** The answer of a call that has read these bytes. */
    static long hash(byte[] bytes) {
        return Integer.toUnsignedLong(Arrays.hashCode(bytes));
    }

    static byte[] listing(Stream<String> names) {
        return names.sorted().collect(Collectors.joining(" ")).getBytes(StandardCharsets.UTF_8);
    }
}
