package vmpi.vprotocol.capture.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * Decides whether each change that a kill has interrupted was made, by looking at the files. Afterwards the journal
 * holds exactly the changes that were made. It runs before the program does, and may itself be killed.
 */
final class InterruptedChanges {
    private final RankLog rankLog;
    private final FileLog log;
    private final FileSlots slots;
    private final ChangesByOtherRanks otherRanks;
    private final ReplayFailures failures;
    private final FileSystem system;

    InterruptedChanges(
            RankLog rankLog, FileLog log, ChangesByOtherRanks otherRanks, ReplayFailures failures, FileSystem system) {
        this.rankLog = rankLog;
        this.log = log;
        this.slots = log.slots();
        this.otherRanks = otherRanks;
        this.failures = failures;
        this.system = system;
    }

    void settle() {
        long end = log.end();
        for (int slot = 0; slot < FileSlots.COUNT; slot++) {
            if (slots.isLogged(slot, end)) {
                slots.free(slot);
            }
            slots.notLogged(slot);
        }
        for (int slot = 0; slot < FileSlots.COUNT; slot++) {
            FileRecord record = slots.read(slot);
            if (record != null && record.kind == Kind.WRITE) {
                settleRun(slot, record);
            } else if (record != null && wasMade(record)) {
                log.append(record, null, slot);
            } else {
                slots.free(slot);
            }
        }
    }

    /** The writes that were certainly made. An offline replay uses this, since it may not change the logs. */
    List<FileRecord> runs() {
        List<FileRecord> runs = new ArrayList<>();
        for (int slot = 0; slot < FileSlots.COUNT; slot++) {
            FileRecord record = slots.read(slot);
            if (record != null && record.kind == Kind.WRITE && record.value > 0 && !slots.isLogged(slot, log.end())) {
                runs.add(record);
            }
        }
        return runs;
    }

    private void settleRun(int slot, FileRecord run) {
        FileSlots.Write write = slots.writeUnderWay(slot);
        if (write != null) {
            long end = endOf(slot, write, run);
            if (end >= 0) {
                slots.commitWrite(slot, end);
            } else {
                slots.withdrawWrite(slot);
            }
        }
        FileRecord settled = requireNonNull(slots.read(slot));
        if (settled.value > 0) {
            log.append(settled, null, slot);
        } else {
            slots.free(slot);
        }
    }

    /** Where the write ended in its file; -1 if it is to be made again. */
    private long endOf(int slot, FileSlots.Write write, FileRecord run) {
        Path path = pathOf(run.stamp);
        try (FileChannel file = UninterruptibleFiles.open(path)) {
            if (write.appendedAt() >= 0) {
                return endOfAppend(slot, write, run.stamp, path, file);
            }
            long length = run.value + write.length();
            return Checksums.of(file, run.place, length) == Integer.toUnsignedLong(write.runChecksum())
                    ? run.place + length
                    : -1;
        } catch (IOException e) {
            if (write.appendedAt() >= 0) {
                throw failures.cannotGoOn("it died as it appended to " + path + ", which cannot be read (" + e + ")");
            }
            return -1;
        }
    }

    /** The bytes at the place where the append was to go are its own, unless another rank or thread has appended there. */
    private long endOfAppend(int slot, FileSlots.Write write, long id, Path path, FileChannel file) throws IOException {
        long start = write.appendedAt();
        long grown = file.size() - start;
        if (grown == 0) {
            return -1;
        }
        Predicate<FileRecord> later =
                other -> other.kind == Kind.WRITE && other.stamp == id && other.extra > start && mayBeIn(file, other);
        if (Checksums.of(file, start, write.length()) == Integer.toUnsignedLong(write.checksum())
                && !anyOtherWriter(slot, id, later.and(other -> other.extra - other.value <= start))) {
            return start + write.length();
        }
        if (grown > 0 && grown < write.length() && endsAPage(start + grown) && !anyOtherWriter(slot, id, later)) {
            try (FileChannel torn = UninterruptibleFiles.open(path, StandardOpenOption.WRITE)) {
                torn.truncate(start);
            }
            return -1;
        }
        throw failures.cannotGoOn("it died as it appended to " + path + ", to which others append too. With no order "
                + "between their appends, nothing tells whether its own was made");
    }

    /**
     * Whether someone else has written there: another rank, or this rank through another descriptor since the file was
     * last emptied.
     */
    private boolean anyOtherWriter(int slot, long id, Predicate<FileRecord> wanted) {
        boolean[] found = {false};
        Entries.forEach(rankLog.reader(Journal.FILES), 0, own -> {
            boolean keeps = own.kind == Kind.WRITE || (own.kind == Kind.OPEN_TO_WRITE && own.value > 0);
            found[0] = wanted.test(own) || (found[0] && (keeps || !ChangesByOtherRanks.touches(own, id)));
        });
        return found[0] || ChangesByOtherRanks.inSlots(slots, slot, wanted) || otherRanks.anyOther(wanted);
    }

    /**
     * Whether another rank's run can be in this file. It cannot if it is older than the file or its last truncation.
     * Otherwise it lies at its logged offset, or at the end of the file if an append came in between.
     */
    private static boolean mayBeIn(FileChannel file, FileRecord run) {
        try {
            return run.position == ChangesByOtherRanks.UNDER_WAY
                    || endsAt(run.extra, file, run)
                    || endsAt(file.size(), file, run);
        } catch (IOException e) {
            return true;
        }
    }

    private static boolean endsAt(long end, FileChannel file, FileRecord run) throws IOException {
        return end >= run.value
                && Checksums.of(file, end - run.value, run.value) == Integer.toUnsignedLong(run.checksum);
    }

    /** A kill can end a write between two pages, and nowhere else. */
    private static boolean endsAPage(long size) {
        return size % 4096 == 0;
    }

    /**
     * A creation is announced only if the path is free, and any other change only if it exists, with its inode. So the
     * path shows whether the change was made.
     */
    private boolean wasMade(FileRecord change) {
        Path path = pathOf(change.path);
        boolean contested = otherRanks.anyOther(other -> other.kind != Kind.WRITE
                && other.stamp >= change.stamp
                && (ChangesByOtherRanks.touches(other, change.path)
                        || (change.kind == Kind.RENAME && ChangesByOtherRanks.touches(other, change.place))));
        FileFacts found = FileFacts.of(path, LinkOption.NOFOLLOW_LINKS);
        boolean remains = found != null && (found.inode() & FileRecord.ID_MASK) == change.extra;
        if (contested && (change.kind == Kind.CREATE || !remains)) {
            throw failures.cannotGoOn("it died as it changed " + path + ", which another rank has changed since. With "
                    + "no order between the two, nothing tells whether its own change was made");
        }
        if (change.kind == Kind.CREATE && found != null) {
            new FileFacts(found.type(), 0, found.inode(), 0).storeIn(change);
        }
        return change.kind == Kind.CREATE ? found != null : !remains;
    }

    private Path pathOf(long id) {
        Path path =
                Entries.paths(rankLog.reader(Journal.FILES), Set.of(id), system).get(id);
        if (path == null) {
            throw new DamagedLogException("rank " + rankLog.rank() + "'s file log lacks the name of a file");
        }
        return path;
    }
}
