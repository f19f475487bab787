package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Topologies;
import vmpi.topo.DistributedGraph;
import vmpi.topo.Graph;

/** A communicator whose ranks form a graph, or a distributed graph. */
public final class GraphComm extends Intracomm {
    GraphComm(@Nullable Communicator communicator) {
        super(communicator);
    }

    @Override
    public GraphComm dup() throws MPIException {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return (GraphComm) super.dupWithInfo(info);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return (GraphComm) super.iDup();
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    /** The whole graph, which must not be a distributed one. */
    public GraphParms getDims() throws MPIException {
        return call(c -> new GraphParms(c.topology(Graph.class)));
    }

    /** The neighbours of a rank, in a graph that is not distributed. */
    public int[] getNeighbors(int rank) throws MPIException {
        return call(c -> c.topology(Graph.class).sources(rank));
    }

    /** This process's edges in a distributed graph. */
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return call(c -> new DistGraphNeighbors(c.topology(DistributedGraph.class)));
    }

    /** This process's rank in such a graph, or {@link MPI#UNDEFINED}. */
    public int map(int[] index, int[] edges) throws MPIException {
        return call(c -> Topologies.map(c, new Graph(index, edges, c.size()).size()));
    }

    @Override
    Comm wrap(Communicator duplicate) {
        return new GraphComm(duplicate);
    }
}
