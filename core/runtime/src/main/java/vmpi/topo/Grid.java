package vmpi.topo;

import java.util.ArrayDeque;
import java.util.Arrays;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;

/** A Cartesian topology. Ranks are in row-major order. */
public final class Grid implements Topology {
    private final int[] lengths;
    private final boolean[] periodic;
    private final int size;

    /** A grid that {@code available} processes can fill. */
    public Grid(int[] lengths, boolean[] periodic, int available) {
        this.lengths = Arguments.present(lengths, "the dimensions").clone();
        Arguments.requireLength(Arguments.present(periodic, "the periods").length, lengths.length, "the periods");
        this.periodic = Arrays.copyOf(periodic, lengths.length);
        long product = 1;
        for (int length : lengths) {
            product *= length;
            if (length <= 0 || product > available) {
                throw (length <= 0 ? ErrorClass.DIMS : ErrorClass.ARG)
                        .error("a grid of " + Arrays.toString(lengths) + " cannot be made from " + available
                                + " processes");
            }
        }
        this.size = (int) product;
    }

    /** Replaces the zeros of {@code lengths}, as evenly as it can and in falling order, to give {@code nodes} in all. */
    public static void balance(int nodes, int[] lengths) {
        int rest = nodes;
        int open = 0;
        boolean possible = nodes > 0;
        for (int length : Arguments.present(lengths, "the dimensions")) {
            possible &= length == 0 || (length > 0 && rest % length == 0);
            rest /= Math.max(length, 1);
            open += length == 0 ? 1 : 0;
        }
        if (!possible || (open == 0 && rest != 1)) {
            throw ErrorClass.DIMS.error(nodes + " processes cannot fill a grid of " + Arrays.toString(lengths));
        }
        int[] factors = factor(rest, open);
        for (int i = 0; i < lengths.length; i++) {
            if (lengths[i] == 0) {
                lengths[i] = factors[--open];
            }
        }
    }

    @Override
    public int kind() {
        return 1;
    }

    /** For each dimension, the rank before and then the rank after. */
    @Override
    public int[] sources(int rank) {
        int[] neighbours = new int[2 * lengths.length];
        for (int i = 0; i < neighbours.length; i++) {
            neighbours[i] = shifted(rank, i / 2, i % 2 == 0 ? -1 : 1);
        }
        return neighbours;
    }

    public int size() {
        return size;
    }

    public int[] lengths() {
        return lengths.clone();
    }

    public boolean[] periods() {
        return periodic.clone();
    }

    public int[] coordinates(int rank) {
        int rest = Arguments.below(rank, size, ErrorClass.RANK, "the rank");
        int[] coordinates = new int[lengths.length];
        for (int i = lengths.length - 1; i >= 0; i--) {
            coordinates[i] = rest % lengths[i];
            rest /= lengths[i];
        }
        return coordinates;
    }

    /** A coordinate wraps round if its dimension is periodic. */
    public int rankAt(int[] coordinates) {
        Arguments.atLeast(coordinates, lengths.length, "the coordinates");
        int rank = 0;
        for (int i = 0; i < lengths.length; i++) {
            int coordinate = periodic[i] ? Math.floorMod(coordinates[i], lengths[i]) : coordinates[i];
            rank = rank * lengths[i] + Arguments.below(coordinate, lengths[i], ErrorClass.ARG, "a coordinate");
        }
        return rank;
    }

    /** The rank that lies {@code distance} further along a dimension, or {@code PROC_NULL} beyond the edge. */
    public int shifted(int rank, int dimension, long distance) {
        int[] coordinates = coordinates(rank);
        long moved =
                coordinates[Arguments.below(dimension, lengths.length, ErrorClass.DIMS, "the direction")] + distance;
        if (!periodic[dimension] && (moved < 0 || moved >= lengths[dimension])) {
            return Constants.PROC_NULL;
        }
        coordinates[dimension] = Math.floorMod(moved, lengths[dimension]);
        return rankAt(coordinates);
    }

    /** The grid of the dimensions that are kept. */
    public Grid slice(boolean[] kept) {
        Arguments.requireLength(
                Arguments.present(kept, "the kept dimensions").length, lengths.length, "the kept dimensions");
        int[] keptLengths = new int[lengths.length];
        boolean[] keptPeriods = new boolean[lengths.length];
        int count = 0;
        for (int i = 0; i < lengths.length; i++) {
            if (kept[i]) {
                keptLengths[count] = lengths[i];
                keptPeriods[count++] = periodic[i];
            }
        }
        return new Grid(Arrays.copyOf(keptLengths, count), keptPeriods, size);
    }

    /** The lowest rank in the same {@linkplain #slice slice} as {@code rank}. */
    public int firstOfSlice(int rank, boolean[] kept) {
        int[] coordinates = coordinates(rank);
        for (int i = 0; i < lengths.length; i++) {
            coordinates[i] = kept[i] ? 0 : coordinates[i];
        }
        return rankAt(coordinates);
    }

    /** Deals the prime factors, largest first, each to the smallest part. Returns the parts in rising order. */
    private static int[] factor(int number, int count) {
        ArrayDeque<Integer> primes = new ArrayDeque<>();
        int rest = number;
        for (int prime = 2; rest > 1; prime = prime > rest / prime ? rest : prime + 1) {
            for (; rest % prime == 0; rest /= prime) {
                primes.push(prime);
            }
        }
        int[] parts = new int[count];
        Arrays.fill(parts, 1);
        for (int prime : primes) {
            parts[0] *= prime;
            Arrays.sort(parts);
        }
        return parts;
    }
}
