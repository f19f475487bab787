package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Topologies;
import vmpi.comm.World;
import vmpi.error.MpiError;
import vmpi.handle.Constants;
import vmpi.mpj.Folds;
import vmpi.mpj.Slice;
import vmpi.mpj.SliceCollectives;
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
        SliceCollectives c = enter();
        try {
            c.movements.bcast(out(c, buf, offset, datatype), count, root);
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            c.movements.gather(
                    out(c, sendbuf, sendoffset, sendtype),
                    sendcount,
                    in(c, recvbuf, recvoffset, recvtype),
                    recvcount,
                    root);
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            c.movements.gatherv(
                    out(c, sendbuf, sendoffset, sendtype),
                    sendcount,
                    new Spread(in(c, recvbuf, recvoffset, recvtype), recvcounts, displs),
                    root);
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            c.movements.scatter(
                    out(c, sendbuf, sendoffset, sendtype),
                    sendcount,
                    in(c, recvbuf, recvoffset, recvtype),
                    recvcount,
                    root);
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            c.movements.scatterv(
                    new Spread(out(c, sendbuf, sendoffset, sendtype), sendcounts, displs),
                    in(c, recvbuf, recvoffset, recvtype),
                    recvcount,
                    root);
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            c.movements.allGather(
                    out(c, sendbuf, sendoffset, sendtype), sendcount, in(c, recvbuf, recvoffset, recvtype), recvcount);
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            c.movements.allGatherv(
                    out(c, sendbuf, sendoffset, sendtype),
                    sendcount,
                    new Spread(in(c, recvbuf, recvoffset, recvtype), recvcounts, displs));
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            c.movements.allToAll(
                    out(c, sendbuf, sendoffset, sendtype), sendcount, in(c, recvbuf, recvoffset, recvtype), recvcount);
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            c.movements.allToAllv(
                    new Spread(out(c, sendbuf, sendoffset, sendtype), sendcounts, sdispls),
                    new Spread(in(c, recvbuf, recvoffset, recvtype), recvcounts, rdispls));
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            folds(c, sendbuf, sendoffset, recvbuf, recvoffset, datatype).reduce(count, Op.bind(op, datatype), root);
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            folds(c, sendbuf, sendoffset, recvbuf, recvoffset, datatype).allReduce(count, Op.bind(op, datatype));
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            folds(c, sendbuf, sendoffset, recvbuf, recvoffset, datatype)
                    .reduceScatter(recvcounts, Op.bind(op, datatype));
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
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
        SliceCollectives c = enter();
        try {
            folds(c, sendbuf, sendoffset, recvbuf, recvoffset, datatype).scan(count, Op.bind(op, datatype));
        } catch (MpiError e) {
            throw Calls.failure(c.world(), e);
        } finally {
            exit(c);
        }
    }

    /** The calls that move data take no lambda, which they would allocate. */
    private SliceCollectives enter() {
        World world = Calls.enter();
        try {
            return collectives();
        } catch (MpiError e) {
            Calls.exit(world);
            throw Calls.failure(world, e);
        }
    }

    private static void exit(SliceCollectives c) {
        c.end();
        Calls.exit(c.world());
    }

    private static Slice out(SliceCollectives c, @Nullable Object buf, int offset, Datatype type) {
        return c.out(Datatype.contents(buf), offset, Datatype.of(type));
    }

    private static Slice in(SliceCollectives c, @Nullable Object buf, int offset, Datatype type) {
        return c.in(Datatype.contents(buf), offset, Datatype.of(type));
    }

    private static Folds folds(
            SliceCollectives c,
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            Datatype type) {
        out(c, sendbuf, sendoffset, type);
        in(c, recvbuf, recvoffset, type);
        return c.folds;
    }

    private static <C extends Comm> @Nullable C ifMember(C comm, @Nullable Communicator made) {
        return made == null ? null : bound(comm, made);
    }
}
