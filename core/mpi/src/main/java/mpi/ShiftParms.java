package mpi;

import vmpi.topo.Grid;

/** The partners of a shift along a grid. Beyond its edge they are {@link MPI#PROC_NULL}. */
public final class ShiftParms {
    private final int source;
    private final int destination;

    ShiftParms(Grid grid, int rank, int dimension, long distance) {
        this.source = grid.shifted(rank, dimension, -distance);
        this.destination = grid.shifted(rank, dimension, distance);
    }

    /** The rank to receive from. */
    public int getRankSource() {
        return source;
    }

    /** The rank to send to. */
    public int getRankDest() {
        return destination;
    }
}
