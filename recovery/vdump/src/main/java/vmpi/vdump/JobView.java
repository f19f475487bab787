package vmpi.vdump;

import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.error.Shell;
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

    String outcome() {
        OptionalInt status = record().status();
        if (isLive()) {
            return "still running";
        } else if (status.isEmpty()) {
            return "cut short; continue it with: mpirun --resume " + Shell.quote(folder().toString());
        }
        return status.getAsInt() == 0 ? "finished" : "failed, with status " + status.getAsInt();
    }

    /** Visits the entries that a journal has now. */
    void forEach(int rank, Journal journal, Consumer<JournalReader> visitor) {
        JournalReader reader = read(rank, journal);
        if (reader != null) {
            for (long at = 0, end = reader.end(); at < end && reader.seek(at); at = reader.next()) {
                visitor.accept(reader);
            }
        }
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
