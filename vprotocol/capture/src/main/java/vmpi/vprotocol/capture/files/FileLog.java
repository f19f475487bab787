package vmpi.vprotocol.capture.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalWriter;

/**
 * Writes the file log: its journal, and the {@link FileSlots} in front of that. Both are made when they are first needed.
 * Once the rank has stopped logging, it does nothing. Any thread may call it.
 */
final class FileLog {
    static final int NO_SLOT = -1;

    /** A replay compares a run of writes only at its end, so this bounds how late a difference is found. */
    private static final long LONGEST_RUN = 1 << 20;

    private static final int REMEMBERED_NAMES = 1024;
    private static final Region NO_BODY = new Region();

    /** Consecutive writes through one open file, which are logged as one entry. */
    static final class Run {
        private final CRC32C checksum = new CRC32C();
        private int slot = NO_SLOT;
        private long path;
        private long presentPath;
        private long start;
        private long end;
        private long endInFile;
        private boolean writing;
    }

    private final RankLog log;
    private final long boot;
    private final UnsafeBuffer head = new UnsafeBuffer(new byte[FileRecord.BYTES]);
    private final Region body = new Region();
    private final CRC32C ownChecksum = new CRC32C();
    private final long[] names = new long[REMEMBERED_NAMES];
    private final @Nullable Run[] runs = new Run[FileSlots.COUNT];

    /** The slots that are in use, as bits. */
    private long taken;

    private int nextEvicted;
    private @Nullable JournalWriter writer;
    private @Nullable FileSlots slots;
    private long callsAtLastEntry = -1;
    private long firstSinceLastCall;

    FileLog(RankLog log, long boot) {
        this.log = log;
        this.boot = boot;
        log.copies().guardFilesWith(this);
    }

    boolean exists() {
        return log.ledger().has(Journal.FILES);
    }

    synchronized FileSlots slots() {
        if (slots == null) {
            writer();
            slots = FileSlots.open(log, boot);
        }
        return slots;
    }

    synchronized long end() {
        return exists() ? writer().end() : 0;
    }

    void append(FileRecord record, byte[] bytes) {
        append(record, ByteBuffer.wrap(bytes), NO_SLOT);
    }

    /** Appends an entry with what remains of {@code bytes}, in place of the slot that announced it, if there is one. */
    synchronized void append(FileRecord record, @Nullable ByteBuffer bytes, int slot) {
        try {
            if (!log.isStopped()) {
                record.encode(head);
                noteEntry(writer().end());
                if (slot != NO_SLOT) {
                    slots().beforeLogging(slot, writer().end());
                }
                writer().append(head, bytes == null ? NO_BODY : view(bytes));
                log.copies().onOutcome();
            }
        } catch (DiskFullException e) {
            log.stop(e);
        } finally {
            body.clear();
        }
        free(slot);
    }

    /** Makes sure that the log can tell which path an id stands for. */
    synchronized void name(FileName name) {
        int index = (int) (name.id() % REMEMBERED_NAMES);
        if (names[index] != name.id() && !log.isStopped()) {
            names[index] = name.id();
            append(
                    new FileRecord(Kind.NAME, name.id(), 0),
                    name.path().toUri().toString().getBytes(UTF_8));
        }
    }

    /** Says that a change is about to be made, and returns the slot that {@link #append} must be given. */
    synchronized int announce(FileRecord change) {
        try {
            if (log.isStopped()) {
                return NO_SLOT;
            }
            FileSlots opened = slots();
            int slot = takeSlot();
            opened.fill(slot, change);
            return slot;
        } catch (DiskFullException e) {
            log.stop(e);
            return NO_SLOT;
        }
    }

    /**
     * Says that what remains of {@code data} is about to be written.
     *
     * @param appendedAt the file's size if this is an append, and otherwise -1
     */
    synchronized void announceWrite(Run run, OpenFile file, long offset, ByteBuffer data, long appendedAt) {
        boolean follows = run.end == offset
                && run.presentPath == file.presentName().id()
                && (appendedAt < 0 || appendedAt == run.endInFile);
        if (run.slot == NO_SLOT || !follows || run.end - run.start >= LONGEST_RUN) {
            begin(run, file, offset);
        }
        if (run.slot != NO_SLOT) {
            int start = data.position();
            run.writing = true;
            run.end += data.remaining();
            run.checksum.update(data);
            ownChecksum.reset();
            if (appendedAt >= 0) {
                ownChecksum.update(data.position(start));
            }
            data.position(start);
            slots().announceWrite(run.slot, data.remaining(), (int) run.checksum.getValue(), appendedAt, (int)
                    ownChecksum.getValue());
        }
    }

    synchronized void commitWrite(Run run, long endInFile) {
        run.writing = false;
        run.endInFile = endInFile;
        if (run.slot != NO_SLOT) {
            slots().commitWrite(run.slot, endInFile);
            log.copies().onOutcome();
        }
    }

    synchronized void withdrawWrite(Run run) {
        run.writing = false;
        if (run.slot != NO_SLOT) {
            slots().withdrawWrite(run.slot);
            log.copies().onOutcome();
        }
        finish(run);
    }

    /** Turns a run into an entry. */
    synchronized void finish(Run run) {
        int slot = run.slot;
        if (slot != NO_SLOT && !run.writing) {
            run.slot = NO_SLOT;
            runs[slot] = null;
            FileRecord record = requireNonNull(slots().read(slot));
            if (record.value > 0) {
                append(record, null, slot);
            } else {
                free(slot);
            }
        }
    }

    synchronized void finishRuns() {
        for (long left = taken; left != 0; left &= left - 1) {
            Run run = runs[Long.numberOfTrailingZeros(left)];
            if (run != null) {
                finish(run);
            }
        }
    }

    /**
     * Ends all runs and forgets the logged names, so that a replay can start here. Returns the position in the journal.
     */
    synchronized long cut() {
        finishRuns();
        Arrays.fill(names, 0);
        return end();
    }

    synchronized void makeDurable() {
        if (exists()) {
            writer().makeDurable();
        }
    }

    synchronized void trim(long start, long to) {
        if (exists()) {
            writer().trim(start, to);
        }
    }

    /** The program has got as far as the entry at this position. */
    synchronized void noteEntry(long position) {
        long calls = log.ledger().calls();
        if (calls != callsAtLastEntry) {
            callsAtLastEntry = calls;
            firstSinceLastCall = position;
        }
    }

    /** Notes that the process fails, if it has used a file since its last MPI call. */
    synchronized void noteFailure() {
        if (callsAtLastEntry == log.ledger().calls()) {
            append(new FileRecord(Kind.FAILURE, 0, firstSinceLastCall), null, NO_SLOT);
        }
    }

    /**
     * A replay takes runs with the same path and offset in the order of their entries, so an unfinished one with this
     * key is logged first.
     */
    private void begin(Run run, OpenFile file, long offset) {
        finish(run);
        FileRecord record = new FileRecord(Kind.WRITE, file.name().id(), offset);
        for (long left = taken; left != 0; left &= left - 1) {
            Run other = runs[Long.numberOfTrailingZeros(left)];
            if (other != null && other.path == record.path && other.start == offset) {
                finish(other);
            }
        }
        name(file.presentName());
        record.stamp = file.presentName().id();
        record.optional = file.isOptional();
        run.slot = announce(record);
        run.path = record.path;
        run.presentPath = record.stamp;
        run.start = offset;
        run.end = offset;
        run.checksum.reset();
        if (run.slot != NO_SLOT) {
            runs[run.slot] = run;
        }
    }

    /**
     * If all slots are in use, logs a run to free its slot. If every run is in the middle of a write, waits for one to
     * finish.
     */
    private int takeSlot() {
        boolean interrupted = false;
        for (int tries = 1; Long.numberOfTrailingZeros(~taken) >= FileSlots.COUNT; tries++) {
            nextEvicted = (nextEvicted + 1) % FileSlots.COUNT;
            Run run = runs[nextEvicted];
            if (run != null) {
                finish(run);
            }
            if (tries % (FileSlots.COUNT + 1) == 0) {
                interrupted |= pause();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        int slot = Long.numberOfTrailingZeros(~taken);
        taken |= 1L << slot;
        return slot;
    }

    @SuppressWarnings("WaitNotInLoop")
    private boolean pause() {
        try {
            wait(1);
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }

    private void free(int slot) {
        if (slot != NO_SLOT) {
            slots().free(slot);
            taken &= ~(1L << slot);
        }
    }

    private Region view(ByteBuffer bytes) {
        return body.wrapBuffer(bytes).narrow(bytes.position(), bytes.remaining());
    }

    private JournalWriter writer() {
        if (writer == null) {
            writer = log.writer(Journal.FILES);
        }
        return writer;
    }
}
