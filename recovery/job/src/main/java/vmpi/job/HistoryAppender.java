package vmpi.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.error.SurroundingsException;
import vmpi.memory.Region;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.Geometry;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;
import vmpi.vprotocol.store.Tail;

/**
 * Writes the {@link JobHistory} of a folder that this process has locked. Any thread may use it. A history that is damaged
 * must not stop a job, so it is cut off at the damage.
 */
final class HistoryAppender {
    private static final Geometry GEOMETRY = new Geometry(32 << 10, 64 << 20);

    /** So many of a rank's saves are all recorded. After that they are recorded ever more rarely. */
    private static final int DENSE_SAVES = 128;

    private final Path folder;
    private final UnsafeBuffer head = new UnsafeBuffer(new byte[JobHistory.HEAD_BYTES]);
    private final FileDisk disk;
    private final Long2LongHashMap saves = new Long2LongHashMap(0);
    private @Nullable JournalWriter writer;
    private @Nullable String damage;
    private boolean closed;

    HistoryAppender(Path folder) {
        this.folder = folder;
        this.disk = FileDisk.ofMpirun(folder);
    }

    synchronized void append(JobHistory.Entry entry) throws IOException {
        entry.encodeHead(head);
        attempt(journal -> journal.append(head, Region.of(entry.text().getBytes(UTF_8))));
    }

    synchronized void append(Milestone milestone) throws IOException {
        if (milestone.kind() == Milestone.Kind.CHECKPOINT) {
            long earlier = saves.put(milestone.rank(), saves.get(milestone.rank()) + 1);
            if (earlier % Long.highestOneBit(1 + earlier / DENSE_SAVES) != 0) {
                return;
            }
        }
        append(JobHistory.Entry.of(milestone));
    }

    /** Reads it as it is once any damage has been cut off. */
    synchronized void forEach(Consumer<JobHistory.Entry> reader) throws IOException {
        if (!disk.list(Disk.MPIRUN).contains(Tail.itemName(JobHistory.NAME))) {
            return;
        }
        attempt(journal -> {
            JournalReader stored = JournalReader.open(disk, Disk.MPIRUN, JobHistory.NAME);
            if (stored != null) {
                JobHistory.forEach(stored, reader);
            }
        });
    }

    void copyTo(HistoryAppender target) throws IOException {
        try {
            forEach(target::appendUnchecked);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** As {@link #append}, for use while reading. */
    void appendUnchecked(JobHistory.Entry entry) {
        try {
            append(entry);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What was wrong with it, if some of it has been cut off. It answers only once. */
    synchronized Optional<String> takeDamage() {
        Optional<String> found = Optional.ofNullable(damage);
        damage = null;
        return found;
    }

    /** Returns once all of it would survive a power cut. */
    synchronized void force() throws IOException {
        attempt(journal -> {
            journal.makeDurable();
            disk.force(Disk.MPIRUN);
        });
    }

    synchronized void erase() {
        writer = null;
        disk.close();
        disk.delete(Disk.MPIRUN, Tail.itemName(JobHistory.NAME));
        disk.delete(Disk.MPIRUN, JobHistory.NAME);
    }

    /** {@code settle} moves all of it into Chronicle, as is done with the ranks' journals when a job ends. */
    synchronized void close(boolean settle) {
        try {
            if (settle && writer != null) {
                writer.drain();
                disk.archive(Disk.MPIRUN, JobHistory.NAME).settle();
            }
        } catch (DiskFullException | DamagedLogException | SurroundingsException e) {
            // It stays where vmpi's own readers find it.
        } finally {
            closed = true;
            writer = null;
            disk.close();
        }
    }

    private void attempt(Consumer<JournalWriter> action) throws IOException {
        if (closed) {
            throw new IOException(folder + " has been closed");
        }
        try {
            if (writer == null) {
                writer = open();
            }
            action.accept(writer);
        } catch (DiskFullException | DamagedLogException | SurroundingsException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private JournalWriter open() {
        try {
            JournalWriter opened = newWriter();
            opened.rewind(readableEnd());
            return opened;
        } catch (DamagedLogException e) {
            damage = e.getMessage();
            erase();
            return newWriter();
        }
    }

    private long readableEnd() {
        JournalReader reader = JournalReader.open(disk, Disk.MPIRUN, JobHistory.NAME);
        long end = 0;
        try {
            for (; reader != null && reader.seek(end); end = reader.next()) {
                reader.verifyBody();
            }
        } catch (DamagedLogException e) {
            damage = e.getMessage();
        }
        return end;
    }

    private JournalWriter newWriter() {
        return new JournalWriter(
                disk, Disk.MPIRUN, JobHistory.NAME, JobHistory.HEAD_BYTES, GEOMETRY, new Quota(Long.MAX_VALUE));
    }
}
