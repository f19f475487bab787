package mpi;

import vmpi.topo.Grid;

/** The shape of a grid, and this process's place in it. */
public class CartParms {
    /** The length of each dimension. */
    public int[] dims;
    /** Whether each dimension wraps round. */
    public boolean[] periods;
    /** This process's coordinates. */
    public int[] coords;

    CartParms(Grid grid, int rank) {
        this.dims = grid.lengths();
        this.periods = grid.periods();
        this.coords = grid.coordinates(rank);
    }
}
