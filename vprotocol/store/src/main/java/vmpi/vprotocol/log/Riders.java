package vmpi.vprotocol.log;

import java.lang.invoke.VarHandle;
import org.agrona.concurrent.AtomicBuffer;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.Words;

/**
 * The choices that have come to a rank with its peers' messages, because those peers' copies lack them. The item has a slot for
 * each peer, with that peer's latest {@link Run}; the rank's own slot has its own. A slot is two {@link Words}, the number of the
 * run and its length, and then its bytes. The first slot's place is taken by the item's format.
 */
public final class Riders {
    public static final int SLOT_BYTES = 8 << 10;

    private static final int FORMAT = 1;
    private static final int MOST_SLOTS = 512;
    private static final int NUMBER = 0;
    private static final int LENGTH = Long.BYTES;
    private static final int BYTES = 2 * Long.BYTES;

    public static final int LONGEST_RUN = SLOT_BYTES - BYTES;

    private final Words words;
    private final AtomicBuffer item;

    /** Opens a running rank's, or makes them. */
    public Riders(RankLog log, int slots) {
        this.words = log.item(Item.RIDERS, bytesFor(slots), FORMAT, fresh -> {});
        this.item = words.buffer();
    }

    /** The peers below this number have a slot. */
    public static int slots(int worldSize) {
        return Math.min(MOST_SLOTS, worldSize);
    }

    public static int bytesFor(int peers) {
        return (1 + peers) * SLOT_BYTES;
    }

    /** What a rank on this disk holds of a peer's choices. The rank may be running. */
    public static Run read(Disk disk, int rank, int peer) {
        AtomicBuffer item = disk.peek(rank, Item.RIDERS.fileName());
        if (item == null || item.capacity() < bytesFor(peer + 1)) {
            return Run.NONE;
        }
        Words words = new Words(item, "rank " + rank + "'s riders");
        int slot = bytesFor(peer);
        while (words.hasVersion(0, FORMAT)) {
            long number = words.get(slot + NUMBER);
            byte[] bytes = new byte[(int) Math.min(LONGEST_RUN, words.get(slot + LENGTH))];
            item.getBytes(slot + BYTES, bytes);
            VarHandle.acquireFence();
            if (words.get(slot + NUMBER) == number) {
                return new Run(number, bytes);
            }
        }
        return Run.NONE;
    }

    /**
     * Stores a part of a peer's run, and returns whether any of that is new. A run replaces the one before, which the peer's copy
     * has by then.
     *
     * @param bytes has the part at {@code from}
     * @param offset where it belongs in the run
     */
    public boolean put(int peer, long run, int offset, byte[] bytes, int from, int length) {
        int slot = bytesFor(peer);
        if (run > words.get(slot + NUMBER)) {
            words.set(slot + LENGTH, 0);
            words.set(slot + NUMBER, run);
            VarHandle.storeStoreFence();
        }
        long held = words.get(slot + LENGTH);
        if (run < words.get(slot + NUMBER) || offset > held || offset + length <= held) {
            return false;
        }
        item.putBytes(slot + BYTES + offset, bytes, from, length);
        words.set(slot + LENGTH, offset + length);
        return true;
    }
}
