package vmpi.topo;

/** A communicator's shape, as one of its ranks sees it. Immutable. */
public sealed interface Topology permits Grid, Graph, DistributedGraph {
    /** MPI's constant for this kind of topology. */
    int kind();

    /** The ranks that {@code rank}, which is this process, receives from. Some may be {@code PROC_NULL}. */
    int[] sources(int rank);

    /** The ranks that it sends to. */
    default int[] destinations(int rank) {
        return sources(rank);
    }
}
