package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Topologies;
import vmpi.topo.Grid;

/** A communicator whose ranks form a grid, in row-major order. */
public final class CartComm extends Intracomm {
    CartComm(@Nullable Communicator communicator) {
        super(communicator);
    }

    @Override
    public CartComm dup() throws MPIException {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return (CartComm) super.dupWithInfo(info);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return (CartComm) super.iDup();
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    /** The grid's shape, and this process's place in it. */
    public CartParms getTopo() throws MPIException {
        return call(c -> new CartParms(c.topology(Grid.class), c.rank()));
    }

    /** The rank at these coordinates, which wrap round in a periodic dimension. */
    public int getRank(int[] coords) throws MPIException {
        return call(c -> c.topology(Grid.class).rankAt(coords));
    }

    /** The coordinates of a rank. */
    public int[] getCoords(int rank) throws MPIException {
        return call(c -> c.topology(Grid.class).coordinates(rank));
    }

    /** The ranks that lie {@code disp} behind and ahead along a dimension. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        return call(c -> new ShiftParms(c.topology(Grid.class), c.rank(), direction, disp));
    }

    /** Cuts the grid into grids of the dimensions that remain. Collective. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return call(c -> new CartComm(Topologies.slice(c, remainDims)));
    }

    /** This process's rank in such a grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return call(c -> Topologies.map(c, new Grid(dims, periods, c.size()).size()));
    }

    /** Replaces the zeros of {@code dims}, as evenly as it can, to give a grid of {@code nnodes}. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Calls.run(world -> Grid.balance(nnodes, dims));
    }

    @Override
    Comm wrap(Communicator duplicate) {
        return new CartComm(duplicate);
    }
}
