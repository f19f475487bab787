package vmpi.comm;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;
import vmpi.topo.DistributedGraph;
import vmpi.topo.Graph;
import vmpi.topo.Grid;
import vmpi.topo.Topology;

/** The collective calls that make communicators with a topology. Ranks are never reordered. */
public final class Topologies {
    /** An edge travels to each of its ends as three numbers: whether it leaves that end, the other end, its weight. */
    private static final int EDGE_INTS = 3;

    private Topologies() {}

    public static @Nullable Communicator grid(Communicator parent, int[] lengths, boolean[] periods) {
        Grid grid = new Grid(lengths, periods, parent.size());
        return firstRanks(parent, grid.size(), grid);
    }

    public static Communicator slice(Communicator parent, boolean[] kept) {
        Grid grid = parent.topology(Grid.class);
        Grid slice = grid.slice(kept);
        return requireNonNull(Communicators.split(parent, grid.firstOfSlice(parent.rank(), kept), 0, slice));
    }

    public static @Nullable Communicator graph(Communicator parent, int[] index, int[] edges) {
        Graph graph = new Graph(index, edges, parent.size());
        return firstRanks(parent, graph.size(), graph);
    }

    /** This process's rank in a topology of {@code nodes}, or {@code UNDEFINED}. */
    public static int map(Communicator parent, int nodes) {
        return parent.rank() < nodes ? parent.rank() : Constants.UNDEFINED;
    }

    /** A distributed graph in which each rank names its own edges. Null weights mean that there are none. */
    public static Communicator adjacent(
            Communicator parent,
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destinationWeights) {
        int inDegree = Arguments.present(sources, "the sources").length;
        int outDegree = Arguments.present(destinations, "the destinations").length;
        return allRanks(
                parent,
                new DistributedGraph(
                        DistributedGraph.edges(sources, sourceWeights, inDegree, parent.size()),
                        DistributedGraph.edges(destinations, destinationWeights, outDegree, parent.size()),
                        sourceWeights != null || destinationWeights != null));
    }

    /** A distributed graph in which any rank may name any edge. */
    public static Communicator distributed(
            Communicator parent, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        int[] heard = exchange(parent, edgesByEnd(parent.peerGroup(), sources, degrees, destinations, weights));
        List<DistributedGraph.Edge> in = new ArrayList<>();
        List<DistributedGraph.Edge> out = new ArrayList<>();
        for (int at = 0; at < heard.length; at += EDGE_INTS) {
            (heard[at] == 1 ? out : in).add(new DistributedGraph.Edge(heard[at + 1], heard[at + 2]));
        }
        return allRanks(parent, new DistributedGraph(in, out, weights != null));
    }

    private static IntArrayList[] edgesByEnd(
            PeerGroup peerGroup, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        Arguments.atLeast(degrees, Arguments.present(sources, "the sources").length, "the degrees");
        long total = 0;
        for (int i = 0; i < sources.length; i++) {
            peerGroup.checked(sources[i], "a source");
            total += Arguments.notNegative(degrees[i], ErrorClass.ARG, "a degree");
        }
        Iterator<DistributedGraph.Edge> edges = DistributedGraph.edges(
                        destinations, weights, (int) Math.min(total, Integer.MAX_VALUE), peerGroup.size())
                .iterator();
        IntArrayList[] byEnd = new IntArrayList[peerGroup.size()];
        Arrays.setAll(byEnd, rank -> new IntArrayList());
        for (int i = 0; i < sources.length; i++) {
            for (int j = 0; j < degrees[i]; j++) {
                DistributedGraph.Edge edge = edges.next();
                byEnd[sources[i]].addAll(List.of(1, edge.rank(), edge.weight()));
                byEnd[edge.rank()].addAll(List.of(0, sources[i], edge.weight()));
            }
        }
        return byEnd;
    }

    /** Sends each rank its list, and returns what arrived, in rank order. */
    private static int[] exchange(Communicator parent, IntArrayList[] lists) {
        int[] sent = Arrays.stream(lists).mapToInt(IntArrayList::size).toArray();
        int[] received = new int[lists.length];
        parent.collectives()
                .allToAll(sent, 1, TypeMap.INT, received, 1, TypeMap.INT)
                .run();
        int[] out = Arrays.stream(lists)
                .flatMapToInt(list -> Arrays.stream(list.toIntArray()))
                .toArray();
        int[] in = new int[Arrays.stream(received).sum()];
        parent.collectives()
                .allToAllv(out, sent, starts(sent), TypeMap.INT, in, received, starts(received), TypeMap.INT)
                .run();
        return in;
    }

    private static int[] starts(int[] counts) {
        int[] starts = new int[counts.length];
        for (int i = 1; i < counts.length; i++) {
            starts[i] = starts[i - 1] + counts[i - 1];
        }
        return starts;
    }

    private static Communicator allRanks(Communicator parent, Topology topology) {
        return requireNonNull(firstRanks(parent, parent.size(), topology));
    }

    private static @Nullable Communicator firstRanks(Communicator parent, int nodes, Topology topology) {
        return Communicators.split(parent.intra(), parent.rank() < nodes ? 0 : Constants.UNDEFINED, 0, topology);
    }
}
