package vmpi.vprotocol.capture.files;

import java.nio.file.Path;
import java.util.function.Predicate;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** What the ranks on this host have done to files, as far as their logs still tell. */
final class ChangesByOtherRanks {
    /** Used as the position of a run of writes whose last write is still under way. */
    static final long UNDER_WAY = -1;

    private final int self;
    private final FileEnvironment around;

    ChangesByOtherRanks(int self, FileEnvironment around) {
        this.self = self;
        this.around = around;
    }

    /** Whether another rank has made, or is making, an operation that matches. */
    boolean anyOther(Predicate<FileRecord> wanted) {
        return any(false, wanted);
    }

    /** Whether any rank, this one included, has changed what is at a path or moved a folder above it. */
    boolean haveChanged(FileName name) {
        LongHashSet folders = new LongHashSet();
        for (Path folder = name.path().getParent(); folder != null; folder = folder.getParent()) {
            folders.add(FileName.of(folder, around.workingFolder().toString()).id());
        }
        return any(
                true,
                record -> touches(record, name.id()) || (record.kind == Kind.RENAME && folders.contains(record.path)));
    }

    static boolean touches(FileRecord record, long path) {
        return record.hasChanged() && (record.path == path || (record.kind == Kind.RENAME && record.place == path));
    }

    /**
     * Reads the slots before the journal, since an operation moves from a slot into the journal and could be missed
     * between them.
     */
    private boolean any(boolean withSelf, Predicate<FileRecord> wanted) {
        try (Disk disk = around.disks().get()) {
            for (int rank = 0; rank < around.directory().size(); rank++) {
                if ((withSelf || rank != self)
                        && (inSlots(FileSlots.peek(disk, rank), FileLog.NO_SLOT, wanted)
                                || inJournal(disk, rank, wanted))) {
                    return true;
                }
            }
            return false;
        }
    }

    static boolean inSlots(@Nullable FileSlots slots, int exceptSlot, Predicate<FileRecord> wanted) {
        for (int slot = 0; slots != null && slot < FileSlots.COUNT; slot++) {
            FileSlots.Write write = slots.writeUnderWay(slot);
            FileRecord record = slot == exceptSlot ? null : slots.read(slot);
            if (record != null && record.kind != Kind.WRITE) {
                // An unfinished operation counts as happening now, however long ago it began.
                record.stamp = Long.MAX_VALUE;
            } else if (record != null && write != null) {
                record.extra =
                        (write.appendedAt() < 0 ? record.place + record.value : write.appendedAt()) + write.length();
                record.value += write.length();
                record.position = UNDER_WAY;
            }
            if (record != null && wanted.test(record)) {
                return true;
            }
        }
        return false;
    }

    private static boolean inJournal(Disk disk, int rank, Predicate<FileRecord> wanted) {
        JournalReader reader = Journal.FILES.read(disk, rank);
        return reader != null && Entries.any(reader, 0, wanted);
    }
}
