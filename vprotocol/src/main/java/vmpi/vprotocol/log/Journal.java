package vmpi.vprotocol.log;

import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** The journals that a rank may have. */
public enum Journal {
    /** Every message that it sent, as {@link MessageRecord}s. */
    PAYLOADS("payloads", 1, MessageRecord.BYTES),
    /** Its choices and synchronous matches, as {@link EventRecord}s. */
    EVENTS("events", 2, EventRecord.BYTES),
    /** Its clock readings. */
    CLOCKS("clocks", 4, Integer.BYTES),
    /** Its own copy of the messages that its set-up received, as {@link MessageRecord}s that name the source. */
    SETUP("setup", 8, MessageRecord.BYTES);

    final String fileName;
    final int bit;
    final int headBytes;

    Journal(String fileName, int bit, int headBytes) {
        this.fileName = fileName;
        this.bit = bit;
        this.headBytes = headBytes;
    }

    /** Opens this journal of {@code rank}; null if the rank has not made it. A missing one is damage. */
    public @Nullable JournalReader read(Disk disk, int rank) {
        Ledger ledger = Ledger.peek(disk, rank);
        if (ledger == null || !ledger.has(this)) {
            return null;
        }
        JournalReader reader = JournalReader.open(disk, rank, fileName);
        if (reader == null) {
            throw new DamagedLogException("rank " + rank + "'s " + fileName + " log is missing");
        }
        return reader;
    }
}
