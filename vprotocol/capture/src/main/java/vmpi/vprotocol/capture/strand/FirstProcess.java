package vmpi.vprotocol.capture.strand;

import static java.nio.charset.StandardCharsets.UTF_8;

import vmpi.vprotocol.log.Copies;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.Words;

/**
 * The facts that never change in a process, and so must not change for a rank: each is stored by the first process that
 * is asked for it. The item is {@link Words}. A number, or the length of a text, is stored plus 1, and 0 means unknown.
 *
 * <pre>
 *   0  format
 *   8  1 if the rank began in logs of format 1
 *  16  when the rank began, in milliseconds since 1970
 *  24  the {@link Quantity}s
 * 256  the {@link Seed}
 * 512  the {@link Name}s, 512 bytes apart: a length, and then UTF-8 as {@link WordBytes}
 * </pre>
 */
public final class FirstProcess {
    /** The facts that are numbers. */
    public enum Quantity {
        PID(24),
        PROCESSORS(32),
        JVM_START_MS(40),
        PROCESS_START_MS(48);

        private final int offset;

        Quantity(int offset) {
            this.offset = offset;
        }
    }

    /** The facts that are text. */
    public enum Name {
        MPI_PROCESSOR(512),
        HOST(1024),
        JVM(1536);

        private final int offset;

        Name(int offset) {
            this.offset = offset;
        }
    }

    private static final int FORMAT = 1;
    private static final int BYTES = 2048;
    private static final int FROM_FORMAT_1 = 8;
    private static final int BEGAN_MS = 16;
    private static final int LONGEST_NAME = (512 / Long.BYTES - 1) * WordBytes.PER_WORD;

    private final Words words;
    private final Copies copies;

    public FirstProcess(RankLog log, long nowMs) {
        words = item(log);
        copies = log.copies();
        if (words.get(BEGAN_MS) == 0) {
            words.set(BEGAN_MS, nowMs);
        }
    }

    /** Opens the item, or makes it. */
    static Words item(RankLog log) {
        boolean hasReadings = log.ledger().hasSeed() || log.ledger().has(Journal.CLOCKS);
        return log.item(Item.PROCESS, BYTES, FORMAT, fresh -> fresh.set(FROM_FORMAT_1, hasReadings ? 1 : 0));
    }

    /** In format 1 a class initialiser has no strand of its own. */
    public boolean beganInFormat1() {
        return words.get(FROM_FORMAT_1) != 0;
    }

    public long beganMs() {
        return words.get(BEGAN_MS);
    }

    /** The stored value, which is {@code own} unless another process has stored one. */
    public synchronized long get(Quantity fact, long own) {
        if (words.get(fact.offset) == 0) {
            words.set(fact.offset, own + 1);
            copies.onOutcome();
        }
        return words.get(fact.offset) - 1;
    }

    public synchronized String get(Name fact, String own) {
        int text = fact.offset + Long.BYTES;
        if (words.get(fact.offset) == 0) {
            byte[] bytes = own.getBytes(UTF_8);
            if (bytes.length > LONGEST_NAME) {
                return own;
            }
            WordBytes.write(words, text, bytes, 0, bytes.length);
            words.set(fact.offset, bytes.length + 1);
            copies.onOutcome();
        }
        return new String(WordBytes.read(words, text, (int) words.get(fact.offset) - 1), UTF_8);
    }
}
