package mpi;

import vmpi.topo.DistributedGraph;

/** One process's edges in a distributed graph. In a graph without weights, every edge weighs 1. */
public final class DistGraphNeighbors {
    private final DistributedGraph graph;

    DistGraphNeighbors(DistributedGraph graph) {
        this.graph = graph;
    }

    /** Whether the graph was given weights. */
    public boolean isWeighted() {
        return graph.isWeighted();
    }

    /** The number of edges that arrive. */
    public int getInDegree() {
        return graph.in().size();
    }

    /** The rank that an arriving edge comes from. */
    public int getSource(int i) {
        return graph.in().get(i).rank();
    }

    /** The weight of an arriving edge. */
    public int getSourceWeight(int i) {
        return graph.in().get(i).weight();
    }

    /** The number of edges that leave. */
    public int getOutDegree() {
        return graph.out().size();
    }

    /** The rank that a leaving edge goes to. */
    public int getDestination(int i) {
        return graph.out().get(i).rank();
    }

    /** The weight of a leaving edge. */
    public int getDestinationWeight(int i) {
        return graph.out().get(i).weight();
    }
}
