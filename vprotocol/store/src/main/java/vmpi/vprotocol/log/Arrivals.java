package vmpi.vprotocol.log;

import org.agrona.concurrent.AtomicBuffer;
import vmpi.pml.Header;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.Words;

/**
 * The last message that a rank has got from each peer. If that peer loses its payload log with its host, this says how far
 * it must send its messages again, and whether they have come out the same. The item is {@link Words}: the format, and from
 * 16 on two for each peer. The first is how many messages have come. The second has the low 20 bits of that count above the
 * last one's digest, and is stored first, so a kill between the two loses nothing.
 */
public final class Arrivals {
    /** The digest is that of {@link Header#digest}. */
    public record Last(long count, int digest) {
        public static final Last NONE = new Last(0, 0);
    }

    private static final int FORMAT = 1;
    private static final int PEER_BYTES = 2 * Long.BYTES;
    private static final long LOW_COUNT = (1 << 20) - 1;
    private static final int DIGEST_MASK = (1 << Header.DIGEST_BITS) - 1;

    private final Words words;

    /** Opens a running rank's, or makes them. */
    public Arrivals(RankLog log) {
        this.words = log.item(Item.ARRIVALS, bytesFor(log.limits().peers()), FORMAT, fresh -> {});
    }

    public static int bytesFor(int peers) {
        return (1 + peers) * PEER_BYTES;
    }

    /** What a rank on this disk has got from a peer. */
    public static Last read(Disk disk, int rank, int peer) {
        AtomicBuffer item = disk.peek(rank, Item.ARRIVALS.fileName());
        Words words = item == null ? null : new Words(item, "rank " + rank + "'s arrivals");
        if (words == null || !words.hasVersion(0, FORMAT)) {
            return Last.NONE;
        }
        long count = words.get(bytesFor(peer));
        long mark = words.get(bytesFor(peer) + Long.BYTES);
        return new Last(count + (((mark >>> Header.DIGEST_BITS) - count) & LOW_COUNT), (int) mark & DIGEST_MASK);
    }

    /** Whether a message is later than all that have been noted. */
    public boolean isNew(int peer, long number) {
        return number >= words.get(bytesFor(peer));
    }

    public void note(int peer, long number, int digest) {
        if (isNew(peer, number)) {
            words.set(
                    bytesFor(peer) + Long.BYTES,
                    ((number + 1) & LOW_COUNT) << Header.DIGEST_BITS | (digest & DIGEST_MASK));
            words.set(bytesFor(peer), number + 1);
        }
    }

    public static boolean agree(int digest, Last last) {
        return (digest & DIGEST_MASK) == last.digest();
    }
}
