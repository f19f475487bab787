package vmpi.vprotocol.capture.strand;

import java.nio.ByteBuffer;
import org.agrona.collections.Int2IntHashMap;

/** Gives ids to the threads that inherit no thread-locals, and so have no parent. Each is identified by its name and a count. */
final class Orphans {
    /** How many there have been, by the hash of their name. An empty name starts at 1, since the first strand has the id 0. */
    private final Int2IntHashMap counts = new Int2IntHashMap(0);

    Orphans() {
        counts.put(0, 1);
    }

    synchronized long nextId(String threadName) {
        int name = threadName.hashCode();
        int count = counts.put(name, counts.get(name) + 1);
        return count == 0 ? name : Strand.mix(Strand.mix(name) + count);
    }

    /** Each hash and its count. */
    synchronized byte[] savedState() {
        ByteBuffer state = ByteBuffer.allocate(2 * Integer.BYTES * counts.size());
        counts.forEachInt((name, count) -> state.putInt(name).putInt(count));
        return state.array();
    }

    synchronized void load(byte[] saved) {
        for (ByteBuffer state = ByteBuffer.wrap(saved); state.hasRemaining(); ) {
            counts.put(state.getInt(), state.getInt());
        }
    }
}
