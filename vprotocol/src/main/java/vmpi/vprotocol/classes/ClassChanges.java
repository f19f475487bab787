package vmpi.vprotocol.classes;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.util.zip.CRC32C;
import org.agrona.collections.IntHashSet;
import org.agrona.collections.LongHashSet;
import org.agrona.concurrent.AtomicBuffer;
import vmpi.control.Supervisor;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.RankLog;

/**
 * Warns when a replacement loads a class whose file is not what its predecessors loaded. The item holds 64-bit
 * little-endian words: the format, and then for each class its name's hash over its checksum, up to the first zero.
 * Classes past its end go unchecked.
 */
final class ClassChanges {

    private static final long FORMAT = 1;
    private static final int BYTES = 64 << 10;

    private final int rank;
    private final Supervisor supervisor;
    private final AtomicBuffer stored;
    private final IntHashSet earlierNames = new IntHashSet();
    private final LongHashSet known = new LongHashSet();
    private int end = Long.BYTES;
    private boolean warned;

    ClassChanges(RankLog log, Supervisor supervisor) {
        this.rank = log.rank();
        this.supervisor = supervisor;
        this.stored = log.disk().map(rank, Item.CLASSES.fileName(), BYTES);
        stored.putLong(0, FORMAT, LITTLE_ENDIAN);
        for (long entry; end < BYTES && (entry = stored.getLong(end, LITTLE_ENDIAN)) != 0; end += Long.BYTES) {
            earlierNames.add((int) (entry >>> Integer.SIZE));
            known.add(entry);
        }
    }

    synchronized void check(String name, byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        long entry = ((long) name.hashCode() << Integer.SIZE) | crc.getValue();
        if (!known.add(entry)) {
            return;
        }
        if (earlierNames.contains(name.hashCode()) && !warned) {
            warned = true;
            supervisor.warn("warning: the class file of " + name.replace('/', '.') + " has changed since rank " + rank
                    + " first ran it. Its replay goes on, and may take another path.");
        }
        if (end < BYTES) {
            stored.putLong(end, entry, LITTLE_ENDIAN);
            end += Long.BYTES;
        }
    }
}
