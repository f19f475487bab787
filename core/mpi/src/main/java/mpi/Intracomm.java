package mpi;

import java.nio.Buffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Ports;
import vmpi.comm.Spawning;
import vmpi.comm.Topologies;
import vmpi.error.MpiError;
import vmpi.handle.Arguments;

/** A communicator within one group. A call that makes a communicator gives a null one to a process that it leaves out. */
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
        return call(c -> new Intracomm(Communicators.create(c, Group.peerGroup(group))));
    }

    /** A communicator of the group. Only the members of the group call it. */
    public Intracomm createGroup(Group group, int tag) throws MPIException {
        return call(c -> new Intracomm(Communicators.createAmong(c, Group.peerGroup(group), tag)));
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
                    .blocking()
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
                    .blocking()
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
                    .blocking()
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
                    .blocking()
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

    /**
     * Starts processes, and returns the intercommunicator with them. The command is usually {@code "java"}, with the
     * class among its arguments. Only the root's command, arguments and info count; the info may give a {@code wdir}.
     */
    public Intercomm spawn(
            String command, String @Nullable [] argv, int maxprocs, Info info, int root, int @Nullable [] errcodes)
            throws MPIException {
        return call(c -> new Intercomm(Spawning.spawn(
                c, root, () -> List.of(new Spawning.Program(command, argv, maxprocs, Info.hints(info))), errcodes)));
    }

    /** As {@link #spawn}, for several commands whose processes share one {@code COMM_WORLD}. */
    public Intercomm spawnMultiple(
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return call(
                c -> new Intercomm(Spawning.spawn(c, root, () -> programs(commands, argv, maxprocs, info), errcodes)));
    }

    /** Waits for a group to connect to a port that the root has opened. */
    public Intercomm accept(@Nullable String port, int root) throws MPIException {
        return call(c -> new Intercomm(new Ports(c.world()).accept(c, port, root)));
    }

    /** Waits for a group to connect. The info is ignored. */
    public Intercomm accept(@Nullable String port, Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /** Waits until the group that owns the port accepts. Only the root's port counts. */
    public Intercomm connect(@Nullable String port, int root) throws MPIException {
        return call(c -> new Intercomm(new Ports(c.world()).connect(c, port, root)));
    }

    /** Connects to a port. The info is ignored. */
    public Intercomm connect(@Nullable String port, Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /** Opens a port to the other processes of this {@code mpirun}, and returns its name. */
    public static String openPort() throws MPIException {
        return Calls.call(world -> new Ports(world).open());
    }

    /** Opens a port. The info is ignored. */
    public static String openPort(Info info) throws MPIException {
        return openPort();
    }

    /** Closes a port that this process has opened. */
    public static void closePort(String name) throws MPIException {
        Calls.run(world -> new Ports(world).close(name));
    }

    /** Lets the other processes of this {@code mpirun} find a port by the name of a service. */
    public static void publishName(String service, String port) throws MPIException {
        Calls.run(world -> new Ports(world).publish(service, port));
    }

    /** Publishes a port. The info is ignored. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        publishName(service, port);
    }

    /** Withdraws a name that has been published for this port. */
    public static void unpublishName(String service, String port) throws MPIException {
        Calls.run(world -> new Ports(world).unpublish(service, port));
    }

    /** Withdraws a name. The info is ignored. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    /** The port of a service. It does not wait: one that is not published is {@link MPI#ERR_NAME}. */
    public static String lookupName(String service) throws MPIException {
        return Calls.call(world -> new Ports(world).lookUp(service));
    }

    /** The port of a service. The info is ignored. */
    public static String lookupName(String service, Info info) throws MPIException {
        return lookupName(service);
    }

    private static List<Spawning.Program> programs(
            String[] commands, String @Nullable [][] argv, int[] maxprocs, Info @Nullable [] info) {
        int count = Arguments.present(commands, "the commands").length;
        Arguments.atLeast(maxprocs, count, "the numbers of processes");
        return IntStream.range(0, count)
                .mapToObj(i -> new Spawning.Program(
                        commands[i],
                        argv == null || i >= argv.length ? null : argv[i],
                        maxprocs[i],
                        Info.hints(info == null || i >= info.length ? null : info[i])))
                .toList();
    }

    @Override
    Comm wrap(Communicator duplicate) {
        return new Intracomm(duplicate);
    }
}
