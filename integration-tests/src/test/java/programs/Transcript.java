package programs;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/**
 * One rank's output. The last line is the CRC-32 of the lines this process printed, so a reader can
 * tell whether what it saw across restarts is one execution, whole and once.
 */
final class Transcript {
    private final CRC32 crc = new CRC32();
    private final boolean printing;
    private final String prefix;

    /** Prints on rank 0 only. */
    Transcript(int rank) {
        this(rank == 0, "");
    }

    private Transcript(boolean printing, String prefix) {
        this.printing = printing;
        this.prefix = prefix;
    }

    static Transcript onEveryRank(int rank) {
        return new Transcript(true, "[" + rank + "] ");
    }

    void line(String text) {
        crc.update((prefix + text + "\n").getBytes(StandardCharsets.UTF_8));
        if (printing) System.out.println(prefix + text);
    }

    void ok() {
        Hold.pass(Hold.END);
        if (printing) System.out.println(prefix + String.format("OK %08x", crc.getValue()));
    }
}
