package vmpi.vprotocol.capture.strand;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.PrimitiveIterator;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.agrona.concurrent.AtomicBuffer;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Words;

/**
 * The rank's one secret seed, from which all its random numbers derive. It lies in the item of {@link FirstProcess}: a word
 * that is 1 once the seed has been drawn, and then eight {@link Words} of 32 bits. Format 1 has the same in a file of its own.
 */
final class Seed {
    private static final int OFFSET = 256;
    private static final int DRAWN = 1;
    private static final int WORDS = 8;

    private final ByteBuffer bytes = ByteBuffer.allocate(WORDS * Integer.BYTES);

    /** A seed that is not stored. */
    Seed(LongSupplier entropy) {
        for (int word = 0; word < WORDS; word++) {
            bytes.putInt(word * Integer.BYTES, (int) entropy.getAsLong());
        }
    }

    /** The stored seed, which is drawn if there is none. */
    static Seed of(RankLog log, LongSupplier entropy) {
        AtomicBuffer ownFile = log.disk().peek(log.rank(), Item.SEED.fileName());
        String owner = "rank " + log.rank() + "'s seed";
        if (ownFile != null && new Words(ownFile, owner).get(0) == DRAWN) {
            return read(new Words(ownFile, owner), 0);
        }
        Words words = FirstProcess.item(log);
        if (words.get(OFFSET) != DRAWN) {
            if (log.ledger().hasSeed()) {
                throw new DamagedLogException(owner + " is missing");
            }
            for (int word = 1; word <= WORDS; word++) {
                words.set(OFFSET + word * Long.BYTES, entropy.getAsLong() >>> Integer.SIZE);
            }
            words.set(OFFSET, DRAWN);
        }
        log.addSeed();
        return read(words, OFFSET);
    }

    private static Seed read(Words words, int offset) {
        PrimitiveIterator.OfLong stored = IntStream.rangeClosed(1, WORDS)
                .mapToLong(word -> words.get(offset + word * Long.BYTES))
                .iterator();
        return new Seed(stored::nextLong);
    }

    /** A part of the seed. Generators that are not secure use this alone, so they give away no UUID. */
    long forGenerators() {
        return bytes.getLong(0);
    }

    /** A version 4 UUID that cannot be guessed without the seed. */
    UUID uuid(long strand, long draw) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            sha.update(bytes.duplicate());
            sha.update(ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(strand)
                    .putLong(draw)
                    .flip());
            ByteBuffer hash = ByteBuffer.wrap(sha.digest());
            return new UUID((hash.getLong() & ~0xF000L) | 0x4000L, (hash.getLong() >>> 2) | Long.MIN_VALUE);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
