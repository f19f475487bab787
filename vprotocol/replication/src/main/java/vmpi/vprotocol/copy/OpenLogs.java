package vmpi.vprotocol.copy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** A folder's logs, each opened when it is first asked for, and again after a {@link #close}. Hold its monitor to share it. */
public final class OpenLogs implements AutoCloseable {
    private final Supplier<Disk> disks;
    private final Map<List<Object>, JournalReader> readers = new HashMap<>();
    private @Nullable Disk disk;

    public OpenLogs(Supplier<Disk> disks) {
        this.disks = disks;
    }

    Disk disk() {
        if (disk == null) {
            disk = disks.get();
        }
        return disk;
    }

    JournalReader reader(int rank, Journal journal) {
        return readers.computeIfAbsent(List.of(rank, journal), key -> journal.readRegardless(disk(), rank));
    }

    @Override
    public synchronized void close() {
        readers.clear();
        if (disk != null) {
            disk.close();
            disk = null;
        }
    }
}
