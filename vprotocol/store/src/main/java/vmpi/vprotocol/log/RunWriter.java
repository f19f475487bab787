package vmpi.vprotocol.log;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.util.Arrays;
import java.util.zip.CRC32C;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import vmpi.memory.Region;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.JournalWriter;

/**
 * Puts the bytes of a {@link Run} together, and takes them apart. They are <em>stretches</em>, each of which ends at a send.
 * Little-endian:
 *
 * <pre>
 *  0-3   CRC-32C of the rest, combined with the run's number
 *  4-5   how many events follow
 *  6-7   -1, or the one peer that may be shown it, since it may depend on that peer's own run
 *  8-15  the position of the first in the event log
 * 16-23  how many calls the rank has finished
 * 24-27  their digest
 * 28-    the {@link EventRecord}s
 * </pre>
 */
public final class RunWriter {
    private static final int COUNT = 4;
    private static final int ONLY_FOR = 6;
    private static final int POSITION = 8;
    private static final int CALLS = 16;
    private static final int DIGEST = 24;
    private static final int EVENTS = 28;

    private final byte[] bytes = new byte[Riders.LONGEST_RUN];
    private final UnsafeBuffer buffer = new UnsafeBuffer(bytes);
    private final CRC32C crc = new CRC32C();

    /** The end of the last whole stretch. */
    private int length;

    private int events;

    /** Appends to a rank's logs what they lack of a run. A kill may interrupt it, and it may be done again. */
    public static void apply(Run run, RankLog log) {
        UnsafeBuffer buffer = new UnsafeBuffer(run.bytes());
        for (int start = 0, end; start + EVENTS <= buffer.capacity(); start = end) {
            end = endOf(buffer, start);
            if (end > buffer.capacity()) {
                // Its last part had not come, and so neither had the message.
                return;
            }
            if (buffer.getInt(start, LITTLE_ENDIAN) != checksum(new CRC32C(), run.number(), run.bytes(), start, end)) {
                throw new DamagedLogException(
                        "the choices that rank " + log.rank() + " has sent to its peers are altered");
            }
            applyStretch(new UnsafeBuffer(buffer, start, end - start), log);
        }
    }

    /** The start of a run that a peer may hold. No message to that peer depends on more. */
    public static Run shownTo(int peer, Run run) {
        UnsafeBuffer buffer = new UnsafeBuffer(run.bytes());
        for (int start = 0; start + EVENTS <= buffer.capacity(); start = endOf(buffer, start)) {
            int onlyFor = buffer.getShort(start + ONLY_FOR, LITTLE_ENDIAN);
            if (onlyFor >= 0 && onlyFor != peer) {
                return new Run(run.number(), Arrays.copyOf(run.bytes(), start));
            }
        }
        return run;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public void clear() {
        length = 0;
        events = 0;
    }

    /** Adds the event that has been logged at this position. Returns false if there is no room. */
    public boolean add(DirectBuffer head, long position) {
        if (end() + EventRecord.BYTES > bytes.length) {
            return false;
        }
        if (events == 0) {
            buffer.putLong(length + POSITION, position, LITTLE_ENDIAN);
        }
        buffer.putBytes(end(), head, 0, EventRecord.BYTES);
        events++;
        return true;
    }

    /** Ends a stretch where the ledger stands. Returns false if there is no room. */
    public boolean endStretch(long run, Ledger ledger, int onlyFor) {
        int end = end();
        if (end > bytes.length) {
            return false;
        }
        buffer.putShort(length + COUNT, (short) events, LITTLE_ENDIAN);
        buffer.putShort(length + ONLY_FOR, (short) onlyFor, LITTLE_ENDIAN);
        buffer.putLong(length + CALLS, ledger.calls(), LITTLE_ENDIAN);
        buffer.putInt(length + DIGEST, ledger.callDigest(), LITTLE_ENDIAN);
        buffer.putInt(length, checksum(crc, run, bytes, length, end), LITTLE_ENDIAN);
        length = end;
        events = 0;
        return true;
    }

    private int end() {
        return length + EVENTS + events * EventRecord.BYTES;
    }

    private static int endOf(DirectBuffer run, int start) {
        return start + EVENTS + Short.toUnsignedInt(run.getShort(start + COUNT, LITTLE_ENDIAN)) * EventRecord.BYTES;
    }

    /** The ledger goes first, since it must account for every event. */
    private static void applyStretch(DirectBuffer stretch, RankLog log) {
        long calls = stretch.getLong(CALLS, LITTLE_ENDIAN);
        if (calls > log.ledger().calls()) {
            log.ledger().setCalls(calls, stretch.getInt(DIGEST, LITTLE_ENDIAN));
        }
        JournalWriter writer = log.writer(Journal.EVENTS);
        long entryBytes = log.reader(Journal.EVENTS).entryBytes(0);
        long position = stretch.getLong(POSITION, LITTLE_ENDIAN);
        for (int offset = EVENTS; offset < stretch.capacity(); offset += EventRecord.BYTES, position += entryBytes) {
            if (position > writer.end()) {
                throw new DamagedLogException(
                        "rank " + log.rank() + "'s event log ends before the choices that its peers hold");
            } else if (position == writer.end()) {
                byte[] head = new byte[EventRecord.BYTES];
                stretch.getBytes(offset, head);
                EventRecord event = new EventRecord().decode(new UnsafeBuffer(head));
                if (event.namesMessage()) {
                    log.ledger().raise(Ledger.Count.SEEN, event.peerOrIndex, event.number + 1);
                }
                writer.append(new UnsafeBuffer(head), new Region());
            }
        }
    }

    private static int checksum(CRC32C crc, long run, byte[] bytes, int start, int end) {
        crc.reset();
        crc.update(bytes, start + COUNT, end - start - COUNT);
        return (int) crc.getValue() ^ Long.hashCode(run);
    }
}
