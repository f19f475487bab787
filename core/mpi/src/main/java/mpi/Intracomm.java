package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Topologies;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.ErrorHandler;

/** A communicator within one group. A call that makes a communicator gives a null one to a process that it leaves out. */
@SuppressWarnings("DoNotCallSuggester") // Programs that name the calls that are not offered must still compile.
public class Intracomm extends Comm {
    Intracomm(@Nullable Communicator communicator) {
        super(communicator);
    }

    @Override
    public Intracomm dup() throws MPIException {
        return (Intracomm) super.dup();
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return (Intracomm) super.dupWithInfo(info);
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return (Intracomm) super.iDup();
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    /** One communicator for each colour, ordered by key and then by rank. {@link MPI#UNDEFINED} joins none. */
    public Intracomm split(int colour, int key) throws MPIException {
        return call(c -> new Intracomm(Communicators.split(c, colour, key)));
    }

    /** One communicator for each host, if the type is {@link Comm#TYPE_SHARED}. */
    public Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return call(c -> new Intracomm(Communicators.splitByType(c, splitType, key)));
    }

    /** A communicator of the group. All members of this communicator call it. */
    public Intracomm create(Group group) throws MPIException {
        return call(c -> new Intracomm(Communicators.create(c, Group.team(group))));
    }

    /** A communicator of the group. Only the members of the group call it. */
    public Intracomm createGroup(Group group, int tag) throws MPIException {
        return call(c -> new Intracomm(Communicators.createAmong(c, Group.team(group), tag)));
    }

    /** A grid of the first ranks, which are never reordered. */
    public CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return call(c -> new CartComm(Topologies.grid(c, dims, periods)));
    }

    /** A graph of the first ranks. {@code index[i]} counts the edges of ranks 0 to {@code i}. */
    public GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return call(c -> new GraphComm(Topologies.graph(c, index, edges)));
    }

    /** A graph to which each process adds {@code degrees[i]} edges from each {@code sources[i]}. */
    public GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return call(c -> new GraphComm(Topologies.distributed(c, sources, degrees, destinations, null)));
    }

    /** A graph to which each process adds {@code degrees[i]} weighted edges from each {@code sources[i]}. */
    public GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
            throws MPIException {
        return call(c -> new GraphComm(Topologies.distributed(c, sources, degrees, destinations, weights)));
    }

    /** A graph in which each process names its own edges. */
    public GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return call(c -> new GraphComm(Topologies.adjacent(c, sources, null, destinations, null)));
    }

    /** A graph in which each process names its own edges and their weights. */
    public GraphComm createDistGraphAdjacent(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, Info info, boolean reorder)
            throws MPIException {
        return call(c -> new GraphComm(Topologies.adjacent(c, sources, sourceWeights, destinations, destWeights)));
    }

    /** Gives each process the reduction of the items of the ranks up to its own. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .scan(sendbuf, recvbuf, count, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: gives each process the reduction of the items of the ranks up to its own. */
    public Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .scan(sendbuf, recvbuf, count, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Scans in place. */
    public void scan(@Nullable Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .scan(recvbuf, count, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: scans in place. */
    public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return call(c -> new Request(c.collectives()
                .scan(buf, count, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Gives each process the reduction of the items of the ranks below its own. Rank 0's result is left alone. */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .exScan(sendbuf, recvbuf, count, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /**
     * Without waiting: gives each process the reduction of the items of the ranks below its own. Rank 0's result is
     * left alone.
     */
    public Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .exScan(sendbuf, recvbuf, count, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Scans exclusively, in place. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .exScan(buf, count, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: scans exclusively, in place. */
    public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return call(c -> new Request(c.collectives()
                .exScan(buf, count, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
            throws MPIException {
        throw unsupported(live().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
            throws MPIException {
        throw unsupported(live().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public Intercomm accept(String port, int root) throws MPIException {
        throw unsupported(live().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public Intercomm accept(String port, Info info, int root) throws MPIException {
        throw unsupported(live().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public Intercomm connect(String port, int root) throws MPIException {
        throw unsupported(live().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public Intercomm connect(String port, Info info, int root) throws MPIException {
        throw unsupported(live().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String openPort() throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String openPort(Info info) throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void closePort(String name) throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void publishName(String service, String port) throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void unpublishName(String service, String port) throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String lookupName(String service) throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    /** Not offered: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String lookupName(String service, Info info) throws MPIException {
        throw unsupported(Calls.world().handler());
    }

    private static MPIException unsupported(ErrorHandler handler) {
        return Calls.failure(
                handler,
                ErrorClass.UNSUPPORTED_OPERATION.error(
                        "vmpi cannot spawn processes or connect jobs; start all the ranks with one mpirun"));
    }

    @Override
    Comm wrap(Communicator duplicate) {
        return new Intracomm(duplicate);
    }
}
