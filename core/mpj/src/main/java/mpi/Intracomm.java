package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Topologies;
import vmpi.handle.Constants;
import vmpi.mpj.Folds;
import vmpi.mpj.Movements;
import vmpi.mpj.Spread;

/**
 * A communicator within one group. Every call here is collective. One that makes a communicator returns null to a
 * process that it leaves out.
 */
public class Intracomm extends Comm {
    Intracomm() {}

    /** As {@link Comm#Compare}. */
    public static int Compare(Comm comm1, Comm comm2) throws MPIException {
        return Comm.Compare(comm1, comm2);
    }

    @Override
    public Object clone() throws MPIException {
        return duplicateAs(new Intracomm());
    }

    /** One communicator for each colour, ordered by key and then by rank. {@link MPI#UNDEFINED} joins none. */
    public @Nullable Intracomm Split(int colour, int key) throws MPIException {
        int chosen = colour == MPI.UNDEFINED ? Constants.UNDEFINED : colour;
        return call(c -> ifMember(new Intracomm(), Communicators.split(c, chosen, key)));
    }

    /** A communicator of the group. */
    public @Nullable Intracomm Create(Group members) throws MPIException {
        return call(c -> ifMember(new Intracomm(), Communicators.create(c, Group.peerGroup(members))));
    }

    /** A grid of the first ranks, which are never reordered. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return call(c -> ifMember(new Cartcomm(), Topologies.grid(c, dims, periods)));
    }

    /** A graph of the first ranks. {@code index[i]} counts the edges of ranks 0 to {@code i}. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return call(c -> ifMember(new Graphcomm(), Topologies.graph(c, index, edges)));
    }

    /** Returns once every rank has called it. */
    public void Barrier() throws MPIException {
        run(c -> c.collectives().blocking().barrier().run());
    }

    /** Gives each rank the root's items. */
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype datatype, int root) throws MPIException {
        run(c -> new Movements(c).bcast(Datatype.slice(buf, offset, datatype), count, root));
    }

    /** Gives the root every rank's items, in rank order. */
    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(c -> new Movements(c)
                .gather(
                        Datatype.slice(sendbuf, sendoffset, sendtype),
                        sendcount,
                        Datatype.slice(recvbuf, recvoffset, recvtype),
                        recvcount,
                        root));
    }

    /** Gives the root every rank's items, each at its displacement. */
    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(c -> new Movements(c)
                .gatherv(
                        Datatype.slice(sendbuf, sendoffset, sendtype),
                        sendcount,
                        new Spread(Datatype.slice(recvbuf, recvoffset, recvtype), recvcounts, displs),
                        root));
    }

    /** Gives each rank its block of the root's items. */
    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(c -> new Movements(c)
                .scatter(
                        Datatype.slice(sendbuf, sendoffset, sendtype),
                        sendcount,
                        Datatype.slice(recvbuf, recvoffset, recvtype),
                        recvcount,
                        root));
    }

    /** Gives each rank the root's items at its displacement. */
    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(c -> new Movements(c)
                .scatterv(
                        new Spread(Datatype.slice(sendbuf, sendoffset, sendtype), sendcounts, displs),
                        Datatype.slice(recvbuf, recvoffset, recvtype),
                        recvcount,
                        root));
    }

    /** Gives each rank every rank's items, in rank order. */
    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(c -> new Movements(c)
                .allGather(
                        Datatype.slice(sendbuf, sendoffset, sendtype),
                        sendcount,
                        Datatype.slice(recvbuf, recvoffset, recvtype),
                        recvcount));
    }

    /** Gives each rank every rank's items, each at its displacement. */
    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        run(c -> new Movements(c)
                .allGatherv(
                        Datatype.slice(sendbuf, sendoffset, sendtype),
                        sendcount,
                        new Spread(Datatype.slice(recvbuf, recvoffset, recvtype), recvcounts, displs)));
    }

    /** Gives each rank its block of every rank's items. */
    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(c -> new Movements(c)
                .allToAll(
                        Datatype.slice(sendbuf, sendoffset, sendtype),
                        sendcount,
                        Datatype.slice(recvbuf, recvoffset, recvtype),
                        recvcount));
    }

    /** As {@link #Alltoall}, with a count and a displacement for each block. */
    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(c -> new Movements(c)
                .allToAllv(
                        new Spread(Datatype.slice(sendbuf, sendoffset, sendtype), sendcounts, sdispls),
                        new Spread(Datatype.slice(recvbuf, recvoffset, recvtype), recvcounts, rdispls)));
    }

    /** Gives the root the reduction of every rank's items. */
    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root)
            throws MPIException {
        run(c ->
                folds(c, sendbuf, sendoffset, recvbuf, recvoffset, datatype, op).reduce(count, root));
    }

    /** Gives each rank the reduction of every rank's items. */
    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op)
            throws MPIException {
        run(c ->
                folds(c, sendbuf, sendoffset, recvbuf, recvoffset, datatype, op).allReduce(count));
    }

    /** Gives each rank its block of the reduction of every rank's items. */
    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype datatype,
            Op op)
            throws MPIException {
        run(c ->
                folds(c, sendbuf, sendoffset, recvbuf, recvoffset, datatype, op).reduceScatter(recvcounts));
    }

    /** Gives each rank the reduction of the items of the ranks up to its own. */
    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op)
            throws MPIException {
        run(c ->
                folds(c, sendbuf, sendoffset, recvbuf, recvoffset, datatype, op).scan(count));
    }

    private static Folds folds(
            Communicator c,
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            Datatype type,
            Op op) {
        return new Folds(
                c,
                Datatype.slice(sendbuf, sendoffset, type),
                Datatype.slice(recvbuf, recvoffset, type),
                Op.bind(op, type));
    }

    private static <C extends Comm> @Nullable C ifMember(C comm, @Nullable Communicator made) {
        return made == null ? null : bound(comm, made);
    }
}
