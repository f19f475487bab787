package vmpi.mpj;

import java.util.Arrays;
import java.util.stream.IntStream;
import vmpi.handle.Arguments;

/** One block of a slice for each rank. Displacements count items. Only a rank that uses it need give real arrays. */
@SuppressWarnings("ArrayRecordComponent")
public record Spread(Slice items, int[] counts, int[] displacements) {
    /** {@code count} items for each rank, one block after another. */
    static Spread even(Slice items, int count, int ranks) {
        int[] counts = new int[ranks];
        Arrays.fill(counts, count);
        return new Spread(
                items, counts, IntStream.range(0, ranks).map(i -> i * count).toArray());
    }

    byte[][] encode(int ranks) {
        check(ranks);
        byte[][] parcels = new byte[ranks][];
        Arrays.setAll(parcels, rank -> items.skip(displacements[rank]).encode(counts[rank]));
        return parcels;
    }

    void decode(byte[][] parcels) {
        check(parcels.length);
        for (int rank = 0; rank < parcels.length; rank++) {
            items.skip(displacements[rank]).decode(parcels[rank], counts[rank]);
        }
    }

    private void check(int ranks) {
        Arguments.atLeast(counts, ranks, "the counts");
        Arguments.atLeast(displacements, ranks, "the displacements");
    }
}
