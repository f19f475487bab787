package mpi;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.DoubleSupplier;
import vmpi.error.MpiError;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.handle.ErrorHandler;
import vmpi.mca.ThreadLevel;
import vmpi.mpj.EpochClock;
import vmpi.mpj.ItemType;
import vmpi.mpj.Kind;
import vmpi.mpj.Starter;
import vmpi.net.ThisHost;
import vmpi.op.Builtin;
import vmpi.process.ProcessRuntime;
import vmpi.request.Outcome;

/** The start and end of MPI, and its predefined objects and values. */
public class MPI {
    /** Always true, as under MPJ Express. It has no effect. */
    public static final boolean DEBUG = true;
    /** Whether MPJ Express's old collectives are in use: never. */
    public static final boolean isOldSelected = false;
    /** The number of this host's cores. */
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    /** No rank, index, count, colour or topology. */
    public static final int UNDEFINED = -1;
    /** Matches a message from any rank. */
    public static final int ANY_SOURCE = -2;
    /** Matches a message with any tag. */
    public static final int ANY_TAG = -2;
    /** A rank with which every exchange succeeds at once, and moves nothing. */
    public static final int PROC_NULL = -3;

    /** One thread. */
    public static final int THREAD_SINGLE = 1;
    /** Only the main thread calls MPI. */
    public static final int THREAD_FUNNELED = 2;
    /** Threads call MPI one at a time. */
    public static final int THREAD_SERIALIZED = 3;
    /** Threads call MPI at once. */
    public static final int THREAD_MULTIPLE = 4;

    /** The same object, or groups with the same members in the same order. */
    public static final int IDENT = 0;
    /** The same members in another order. */
    public static final int SIMILAR = 1;
    /** Different members. */
    public static final int UNEQUAL = 2;
    /** Different communicators of identical groups. */
    public static final int CONGRUENT = 3;

    /** The topology of a {@link Graphcomm}. */
    public static final int GRAPH = 1;
    /** The topology of a {@link Cartcomm}. */
    public static final int CART = 2;

    /** The key of the largest tag. */
    public static final int TAG_UB = 0;
    /** The key of the host process's rank. */
    public static final int HOST = 1;
    /** The key of a rank that can do input and output. */
    public static final int IO = 2;

    /** What a buffered send needs beyond its data. */
    public static final int BSEND_OVERHEAD = 0;
    /** What a packed buffer needs beyond its data, to be sent. */
    public static final int SEND_OVERHEAD = 0;
    /** What a packed buffer needs beyond its data, to be received. */
    public static final int RECV_OVERHEAD = 0;

    /** No datatype. */
    public static final Datatype NULL = new Datatype();
    /** For a {@code byte[]}. */
    public static final Datatype BYTE = basic(Kind.BYTE);
    /** For a {@code char[]}. */
    public static final Datatype CHAR = basic(Kind.CHAR);
    /** For a {@code short[]}. */
    public static final Datatype SHORT = basic(Kind.SHORT);
    /** For a {@code boolean[]}. */
    public static final Datatype BOOLEAN = basic(Kind.BOOLEAN);
    /** For an {@code int[]}. */
    public static final Datatype INT = basic(Kind.INT);
    /** For a {@code long[]}. */
    public static final Datatype LONG = basic(Kind.LONG);
    /** For a {@code float[]}. */
    public static final Datatype FLOAT = basic(Kind.FLOAT);
    /** For a {@code double[]}. */
    public static final Datatype DOUBLE = basic(Kind.DOUBLE);
    /** For an {@link mpjbuf.Buffer}, which travels whole. */
    public static final Datatype PACKED = basic(Kind.PACKED);
    /** For an array of serialisable objects. A receive replaces its elements. */
    public static final Datatype OBJECT = basic(Kind.OBJECT);
    /** Marks the lower bound of a struct. */
    public static final Datatype LB = new Datatype(ItemType.marker(true));
    /** Marks the upper bound of a struct. */
    public static final Datatype UB = new Datatype(ItemType.marker(false));
    /** A value and an index in a {@code short[]}. */
    public static final Datatype SHORT2 = Datatype.Contiguous(2, SHORT);
    /** A value and an index in an {@code int[]}. */
    public static final Datatype INT2 = Datatype.Contiguous(2, INT);
    /** A value and an index in a {@code long[]}. */
    public static final Datatype LONG2 = Datatype.Contiguous(2, LONG);
    /** A value and an index in a {@code float[]}. */
    public static final Datatype FLOAT2 = Datatype.Contiguous(2, FLOAT);
    /** A value and an index in a {@code double[]}. */
    public static final Datatype DOUBLE2 = Datatype.Contiguous(2, DOUBLE);

    /** The maximum. */
    public static final Op MAX = new Op(Builtin.MAX, 1);
    /** The minimum. */
    public static final Op MIN = new Op(Builtin.MIN, 2);
    /** The sum. */
    public static final Op SUM = new Op(Builtin.SUM, 3);
    /** The product. */
    public static final Op PROD = new Op(Builtin.PROD, 4);
    /** Logical and. */
    public static final Op LAND = new Op(Builtin.LAND, 5);
    /** Bitwise and. */
    public static final Op BAND = new Op(Builtin.BAND, 6);
    /** Logical or. */
    public static final Op LOR = new Op(Builtin.LOR, 7);
    /** Bitwise or. */
    public static final Op BOR = new Op(Builtin.BOR, 8);
    /** Logical exclusive or. */
    public static final Op LXOR = new Op(Builtin.LXOR, 9);
    /** Bitwise exclusive or. */
    public static final Op BXOR = new Op(Builtin.BXOR, 10);
    /** The pair with the largest value, and among those the lowest index. */
    public static final Op MAXLOC = new Op(Builtin.MAXLOC, 11);
    /** The pair with the smallest value, and among those the lowest index. */
    public static final Op MINLOC = new Op(Builtin.MINLOC, 12);

    /** An error ends the job. */
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();
    /** An error throws {@link MPIException}. This is the default. */
    public static final Errhandler ERRORS_RETURN = new Errhandler();

    /** The status of a null request. */
    public static final Status EMPTY_STATUS = new Status(new Outcome(), ItemType.NULL);
    /** A request with nothing to wait for. */
    public static final Request REQUEST_NULL = new Request();
    /** The group with no member. */
    public static final Group GROUP_EMPTY = new Group(PeerGroup.EMPTY);
    /** No group. */
    public static final Group GROUP_NULL = new Group(null);
    /** No communicator. */
    public static final Comm COMM_NULL = new Comm();
    /** This process alone. */
    public static final Comm COMM_SELF = new Intracomm();
    /** All the job's processes. Some programs assign to it. */
    public static Intracomm COMM_WORLD = new Intracomm();

    /** What {@link #Init} makes {@link #COMM_WORLD}, whatever has been assigned to that. */
    private static final Intracomm WORLD = COMM_WORLD;

    private static final List<ThreadLevel> THREAD_LEVELS = List.of(ThreadLevel.values());

    private static volatile DoubleSupplier clock = EpochClock::unlogged;

    /** Of no use, since all members are static. */
    public MPI() {}

    /**
     * Starts MPI, for any number of threads, or starts it again after {@link #Finalize}. Returns {@code main}'s arguments
     * without the runtime's three.
     */
    public static String[] Init(String[] args) throws MPIException {
        Calls.local(() -> ProcessRuntime.current().init(ThreadLevel.MULTIPLE));
        Calls.run(world -> {
            COMM_WORLD = WORLD;
            if (world.lastsUntilExit()) {
                WORLD.renew(world.everyone());
                COMM_SELF.renew(world.self());
                return;
            }
            world.lastUntilExit();
            world.everyone().handler().setPolicy(ErrorHandler.Policy.RETURN);
            world.self().handler().setPolicy(ErrorHandler.Policy.RETURN);
            COMM_WORLD.bind(world.everyone());
            COMM_SELF.bind(world.self());
            clock = new EpochClock(world);
        });
        return Starter.usersArguments(args);
    }

    /** As {@link #Init}. {@link #queryThread} tells the level that is provided. */
    public static String[] initThread(int required, int provided, String[] args) {
        return Init(args);
    }

    /** Ends MPI, which a program need not do. {@code Rank}, {@code Size} and {@code Wtime} go on working. */
    public static void Finalize() throws MPIException {
        try {
            ProcessRuntime.current().finish();
        } catch (MpiError e) {
            throw Calls.exception(e);
        }
    }

    /** Whether {@link #Init} has been called, and {@link #Finalize} has not been since. */
    public static boolean Initialized() throws MPIException {
        return ProcessRuntime.current().isInitialized()
                && !ProcessRuntime.current().isFinished();
    }

    /** Whether this thread called {@link #Init}. */
    public static boolean isMainThread() {
        return ProcessRuntime.current().isMainThread();
    }

    /** The {@code THREAD_} level that is provided. */
    public static int queryThread() {
        return Calls.call(world -> THREAD_SINGLE + THREAD_LEVELS.indexOf(world.threadLevel()));
    }

    /** This host's name. */
    public static String Get_processor_name() throws MPIException {
        return ThisHost.name();
    }

    /** Seconds since the epoch. */
    public static double Wtime() throws MPIException {
        return clock.getAsDouble();
    }

    /** The resolution of {@link #Wtime}, in seconds. */
    public static double Wtick() throws MPIException {
        return Calls.call(world -> Math.max(world.tick(), Math.ulp(Wtime())));
    }

    /** Lets buffered sends of as many bytes as the buffer's capacity be under way. */
    public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
        Calls.run(world -> world.bufferedSends()
                .attach(new byte[Arguments.present(buffer, "the buffer").capacity()]));
    }

    /** Waits for the buffered sends that are under way, and takes their room away. */
    public static void Buffer_detach() throws MPIException {
        Calls.run(world -> world.bufferedSends().detach());
    }

    /** Sets what errors lead to, on all communicators. */
    public static void Errorhandler_set(Errhandler handler) throws MPIException {
        Calls.errorsAreFatal = ERRORS_ARE_FATAL.equals(handler);
    }

    /** What errors lead to. */
    public static Errhandler Errorhandler_get() throws MPIException {
        return Calls.errorsAreFatal ? ERRORS_ARE_FATAL : ERRORS_RETURN;
    }

    private static Datatype basic(Kind kind) {
        return new Datatype(ItemType.of(kind));
    }
}
