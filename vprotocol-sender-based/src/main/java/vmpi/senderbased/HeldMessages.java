package vmpi.senderbased;

import java.util.function.IntToLongFunction;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Header;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;

/**
 * Lets the payload log be trimmed past a slow receiver. If little of the log's oldest part is still needed, those messages
 * are moved to a journal of their own, where their receivers find them.
 */
final class HeldMessages {
    /** Each try is for this share of the quota, and succeeds if at most that share of it is needed. */
    private static final int SHARE = 4;

    /** A message passes through the heap. */
    private static final long LONGEST_MESSAGE = 16 << 20;

    private final RankLog log;
    private final IntToLongFunction released;
    private final JournalReader payloads;
    private final Header message = new Header();

    /** By receiver, one more than the number of its last message here. A kill or a replay may offer one again. */
    private final Long2LongHashMap counts = new Long2LongHashMap(0);

    private @Nullable JournalReader reader;
    private long nextTryAt;

    HeldMessages(RankLog log, IntToLongFunction released) {
        this.log = log;
        this.released = released;
        this.payloads = log.reader(Journal.PAYLOADS);
    }

    /** Returns the position up to which the payload log can then be trimmed, which may be where it begins. */
    long takeOver() {
        long start = payloads.gapEnd();
        if (payloads.end() < nextTryAt) {
            return start;
        }
        nextTryAt = payloads.end() + log.quota().limitBytes() / (SHARE * SHARE * 2);
        long end = sparseUpTo(start);
        try {
            if (end > start) {
                copy(start, end);
                nextTryAt = 0;
            }
            return end;
        } catch (DiskFullException e) {
            return start;
        }
    }

    /** Drops the oldest that have been released. */
    void trim() {
        if (log.ledger().has(Journal.HELD)) {
            JournalReader held = reader();
            long position = held.gapEnd();
            while (held.seek(position) && !isNeeded(held)) {
                position = held.next();
            }
            log.writer(Journal.HELD).trim(0, position);
        }
    }

    private long sparseUpTo(long start) {
        long spanBytes = log.quota().limitBytes() / SHARE;
        long neededBytes = 0;
        for (long position = start;
                payloads.seek(position) && neededBytes <= spanBytes / SHARE;
                position = payloads.next()) {
            boolean needed = isNeeded(payloads);
            if (position >= start + spanBytes
                    || payloads.next() >= payloads.end()
                    || (needed && message.length > LONGEST_MESSAGE)) {
                return neededBytes <= (message.locator - start) / SHARE ? message.locator : start;
            }
            neededBytes += needed ? payloads.entryBytes(message.length) : 0;
        }
        return start;
    }

    private void copy(long start, long end) {
        JournalWriter writer = log.writer(Journal.HELD);
        reader();
        for (long position = start; position < end && payloads.seek(position); position = payloads.next()) {
            if (isNeeded(payloads) && message.number >= counts.get(message.peer)) {
                MessageRecord.copy(payloads, message.peer, MessageRecord.digestAfter(payloads), writer);
                counts.put(message.peer, message.number + 1);
            }
        }
        writer.makeDurable();
        log.disk().force(log.rank());
        log.copies().stabilize();
    }

    private boolean isNeeded(JournalReader at) {
        return MessageRecord.decode(at, message).number >= released.applyAsLong(message.peer);
    }

    private JournalReader reader() {
        if (reader == null) {
            reader = log.reader(Journal.HELD);
            for (long position = 0; reader.seek(position); position = reader.next()) {
                counts.put(MessageRecord.decode(reader, message).peer, message.number + 1);
            }
        }
        return reader;
    }
}
