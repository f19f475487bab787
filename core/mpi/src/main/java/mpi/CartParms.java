package mpi;

import vmpi.topo.Grid;

/** The shape of a grid, and one process's place in it. */
public final class CartParms {
    private final int[] lengths;
    private final boolean[] periods;
    private final int[] coordinates;

    CartParms(Grid grid, int rank) {
        this.lengths = grid.lengths();
        this.periods = grid.periods();
        this.coordinates = grid.coordinates(rank);
    }

    /** The number of dimensions. */
    public int getDimCount() {
        return lengths.length;
    }

    /** The length of a dimension. */
    public int getDim(int i) {
        return lengths[i];
    }

    /** Whether a dimension wraps round. */
    public boolean getPeriod(int i) {
        return periods[i];
    }

    /** The process's coordinate in a dimension. */
    public int getCoord(int i) {
        return coordinates[i];
    }
}
