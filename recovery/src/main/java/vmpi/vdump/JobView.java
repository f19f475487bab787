package vmpi.vdump;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.store.JournalReader;

/** A job's folder, opened for reading. */
final class JobView implements AutoCloseable {
    private final Path folder;
    private final JobRecord record;
    private final FileDisk disk;

    JobView(Path folder) {
        this.folder = folder;
        this.record = JobRecord.read(folder);
        this.disk = new FileDisk(folder);
    }

    Path folder() {
        return folder;
    }

    JobRecord record() {
        return record;
    }

    FileDisk disk() {
        return disk;
    }

    int ranks() {
        return record.incarnations().size();
    }

    boolean isLive() {
        return JobFolder.isLive(folder);
    }

    /** Null if the rank has not made the journal yet. */
    @Nullable
    JournalReader read(int rank, Journal journal) {
        return journal.exists(disk, rank) ? journal.readRegardless(disk, rank) : journal.read(disk, rank);
    }

    @Override
    public void close() {
        disk.close();
    }
}
