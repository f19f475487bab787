package vmpi.vprotocol.log;

import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;
import vmpi.vprotocol.store.Tail;

/** The journals that a rank may have. */
public enum Journal {
    /** Every message that it sent, as {@link MessageRecord}s. */
    PAYLOADS("payloads", 1, MessageRecord.BYTES),
    /** Its choices and synchronous matches, as {@link EventRecord}s. */
    EVENTS("events", 2, EventRecord.BYTES),
    /** Its clock readings, as {@link ClockRecord}s. */
    CLOCKS("clocks", 4, ClockRecord.BYTES),
    /** Its own copy of the messages that its set-up received, as {@link MessageRecord}s that name the source. */
    SETUP("setup", 8, MessageRecord.BYTES),
    /** What it did to the program's files and found in them, as {@link FileRecord}s. */
    FILES("files", 128, FileRecord.BYTES),
    /** What it takes to undo its changes to those files, as {@link UndoRecord}s. */
    UNDO("undo", 256, UndoRecord.BYTES),

    /** The messages that a slow receiver still needs, and that have been trimmed from the payloads, as {@link MessageRecord}s. */
    HELD("held", 16384, MessageRecord.BYTES);

    final int bit;
    private final String fileName;
    private final int headBytes;

    Journal(String fileName, int bit, int headBytes) {
        this.fileName = fileName;
        this.bit = bit;
        this.headBytes = headBytes;
    }

    /** Opens this journal of {@code rank}; null if the rank has not made it. A missing one is damage. */
    public @Nullable JournalReader read(Disk disk, int rank) {
        Ledger ledger = Ledger.peek(disk, rank);
        return ledger == null || !ledger.has(this) ? null : readRegardless(disk, rank);
    }

    public String fileName() {
        return fileName;
    }

    public String tailName() {
        return Tail.itemName(fileName);
    }

    /** Whether it exists, whatever the ledger says. */
    public boolean exists(Disk disk, int rank) {
        return JournalReader.open(disk, rank, fileName) != null;
    }

    /** Opens it for writing, or makes it. */
    public JournalWriter write(Disk disk, int rank, LogLimits limits, Quota quota) {
        return new JournalWriter(
                disk,
                rank,
                fileName,
                headBytes,
                this == PAYLOADS ? limits.geometry().withLongTail() : limits.geometry(),
                quota);
    }

    /** Opens one that must exist, without asking the ledger. */
    public JournalReader readRegardless(Disk disk, int rank) {
        JournalReader reader = JournalReader.open(disk, rank, fileName);
        if (reader == null) {
            throw new DamagedLogException("rank " + rank + "'s " + fileName + " log is missing");
        }
        return reader;
    }
}
