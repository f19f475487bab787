package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.comm.World;
import vmpi.datatype.Basic;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.handle.ErrorHandler;
import vmpi.mca.ThreadLevel;
import vmpi.net.ThisHost;
import vmpi.op.Builtin;
import vmpi.process.ProcessRuntime;

/** Starts and ends MPI, and holds its constants and predefined objects. */
public final class MPI {
    /** As a source: any rank. */
    public static final int ANY_SOURCE = -1;

    /** As the tag of a receive or probe: any tag. */
    public static final int ANY_TAG = -1;

    /** As a rank: nobody, so that the call does nothing. */
    public static final int PROC_NULL = -2;

    /** As the root of a collective on an intercommunicator: this process. */
    public static final int ROOT = -4;

    /** Stands for a rank, index, count or colour that does not exist. */
    public static final int UNDEFINED = -32766;

    /** The major version of the MPI standard. */
    public static final int VERSION = 3;

    /** The minor version of the MPI standard. */
    public static final int SUBVERSION = 1;

    /** The bytes to allow in the attached buffer for each message, beside its data. */
    public static final int BSEND_OVERHEAD = 128;

    /** Thread level: there is one thread. */
    public static final int THREAD_SINGLE = 0;

    /** Thread level: only the main thread calls MPI. */
    public static final int THREAD_FUNNELED = 1;

    /** Thread level: threads call MPI one at a time. */
    public static final int THREAD_SERIALIZED = 2;

    /** Thread level: threads call MPI at once. */
    public static final int THREAD_MULTIPLE = 3;

    /** Comparison: the same communicator, or the same members in the same order. */
    public static final int IDENT = 0;

    /** Comparison: two communicators with the same members in the same order. */
    public static final int CONGRUENT = 1;

    /** Comparison: the same members in another order. */
    public static final int SIMILAR = 2;

    /** Comparison: different members. */
    public static final int UNEQUAL = 3;

    /** Topology: a grid. */
    public static final int CART = 1;

    /** Topology: a graph. */
    public static final int GRAPH = 2;

    /** Topology: a distributed graph. */
    public static final int DIST_GRAPH = 3;

    /** A number that is never an attribute key. */
    public static final int KEYVAL_INVALID = -1;

    /** Attribute key: the largest tag. */
    public static final int TAG_UB = 0;

    /** Attribute key: the rank of the host process, of which there is none. */
    public static final int HOST = 1;

    /** Attribute key: which ranks can do I/O, which all can. */
    public static final int IO = 2;

    /** Attribute key: whether the ranks' clocks agree, as a {@code Boolean}. */
    public static final int WTIME_IS_GLOBAL = 3;

    /** Attribute key: the number of this program in the job. */
    public static final int APPNUM = 4;

    /** Attribute key: the largest error code. */
    public static final int LASTUSEDCODE = 5;

    /** Attribute key: how many processes the job can have. */
    public static final int UNIVERSE_SIZE = 6;

    /** Attribute key: a window's buffer. */
    public static final int WIN_BASE = 7;

    /** Attribute key: a window's size in bytes. */
    public static final int WIN_SIZE = 8;

    /** Attribute key: a window's displacement unit in bytes. */
    public static final int WIN_DISP_UNIT = 9;

    /** A name is shorter than this. */
    public static final int MAX_OBJECT_NAME = 64;

    /** An info key is shorter than this. */
    public static final int MAX_INFO_KEY = 36;

    /** An info value is shorter than this. */
    public static final int MAX_INFO_VAL = 256;

    /** A port's name is shorter than this. */
    public static final int MAX_PORT_NAME = 1024;

    /** A data representation's name is shorter than this. */
    public static final int MAX_DATAREP_STRING = 128;

    /** Array order: row-major. */
    public static final int ORDER_C = 0;

    /** Array order: column-major. */
    public static final int ORDER_FORTRAN = 1;

    /** Array distribution: in blocks. */
    public static final int DISTRIBUTE_BLOCK = 0;

    /** Array distribution: cyclic. */
    public static final int DISTRIBUTE_CYCLIC = 1;

    /** Array distribution: none. */
    public static final int DISTRIBUTE_NONE = 2;

    /** Array distribution: the default block size. */
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    /** A window lock that one process holds alone. */
    public static final int LOCK_EXCLUSIVE = 1;

    /** A window lock that many may hold. */
    public static final int LOCK_SHARED = 2;

    /** Window assertion: no conflicting lock is held, or the matching post has been made. */
    public static final int MODE_NOCHECK = 1;

    /** Window assertion: the fence completes no call. */
    public static final int MODE_NOPRECEDE = 2;

    /** Window assertion: nobody will write to this window in the epoch. */
    public static final int MODE_NOPUT = 4;

    /** Window assertion: this process has not written to its window. */
    public static final int MODE_NOSTORE = 8;

    /** Window assertion: the fence starts no epoch. */
    public static final int MODE_NOSUCCEED = 16;

    /** File mode: create the file if it is missing. */
    public static final int MODE_CREATE = 1;

    /** File mode: reading only. */
    public static final int MODE_RDONLY = 2;

    /** File mode: writing only. */
    public static final int MODE_WRONLY = 4;

    /** File mode: reading and writing. */
    public static final int MODE_RDWR = 8;

    /** File mode: delete the file when it is closed. */
    public static final int MODE_DELETE_ON_CLOSE = 16;

    /** File mode: nobody else has the file open. */
    public static final int MODE_UNIQUE_OPEN = 32;

    /** File mode: fail if the file to create exists. */
    public static final int MODE_EXCL = 64;

    /** File mode: the pointers start at the end. */
    public static final int MODE_APPEND = 128;

    /** File mode: only the shared pointer is used. */
    public static final int MODE_SEQUENTIAL = 256;

    /** As the displacement of a view: where the shared pointer is. */
    public static final int DISPLACEMENT_CURRENT = -54278278;

    /** Seek from the start of the view. */
    public static final int SEEK_SET = 600;

    /** Seek from the pointer. */
    public static final int SEEK_CUR = 602;

    /** Seek from the end of the file. */
    public static final int SEEK_END = 604;

    /** No error. */
    public static final int SUCCESS = 0;

    /** No error code is larger. */
    public static final int ERR_LASTCODE = 92;

    /** Error class: a wrong buffer. */
    public static final int ERR_BUFFER = 1;

    /** Error class: a wrong count. */
    public static final int ERR_COUNT = 2;

    /** Error class: a wrong datatype. */
    public static final int ERR_TYPE = 3;

    /** Error class: a wrong tag. */
    public static final int ERR_TAG = 4;

    /** Error class: a wrong communicator. */
    public static final int ERR_COMM = 5;

    /** Error class: a wrong rank. */
    public static final int ERR_RANK = 6;

    /** Error class: a wrong request. */
    public static final int ERR_REQUEST = 7;

    /** Error class: a wrong root. */
    public static final int ERR_ROOT = 8;

    /** Error class: a wrong group. */
    public static final int ERR_GROUP = 9;

    /** Error class: a wrong operator. */
    public static final int ERR_OP = 10;

    /** Error class: a wrong topology. */
    public static final int ERR_TOPOLOGY = 11;

    /** Error class: wrong dimensions. */
    public static final int ERR_DIMS = 12;

    /** Error class: another wrong argument. */
    public static final int ERR_ARG = 13;

    /** Error class: an unknown error. */
    public static final int ERR_UNKNOWN = 14;

    /** Error class: a message longer than its receive. */
    public static final int ERR_TRUNCATE = 15;

    /** Error class: an error of no other class. */
    public static final int ERR_OTHER = 16;

    /** Error class: an internal error. */
    public static final int ERR_INTERN = 17;

    /** Error class: one of several requests failed. */
    public static final int ERR_IN_STATUS = 18;

    /** Error class: a request is pending. */
    public static final int ERR_PENDING = 19;

    /** Error class: permission is denied. */
    public static final int ERR_ACCESS = 20;

    /** Error class: a wrong file mode. */
    public static final int ERR_AMODE = 21;

    /** Error class: a wrong assertion. */
    public static final int ERR_ASSERT = 22;

    /** Error class: a wrong file name. */
    public static final int ERR_BAD_FILE = 23;

    /** Error class: a wrong window buffer. */
    public static final int ERR_BASE = 24;

    /** Error class: a data conversion failed. */
    public static final int ERR_CONVERSION = 25;

    /** Error class: a wrong displacement. */
    public static final int ERR_DISP = 26;

    /** Error class: a data representation exists already. */
    public static final int ERR_DUP_DATAREP = 27;

    /** Error class: the file exists. */
    public static final int ERR_FILE_EXISTS = 28;

    /** Error class: the file is in use. */
    public static final int ERR_FILE_IN_USE = 29;

    /** Error class: a wrong file handle. */
    public static final int ERR_FILE = 30;

    /** Error class: a wrong info key. */
    public static final int ERR_INFO_KEY = 31;

    /** Error class: the info key is not set. */
    public static final int ERR_INFO_NOKEY = 32;

    /** Error class: a wrong info value. */
    public static final int ERR_INFO_VALUE = 33;

    /** Error class: a wrong info. */
    public static final int ERR_INFO = 34;

    /** Error class: another I/O error. */
    public static final int ERR_IO = 35;

    /** Error class: a wrong attribute key. */
    public static final int ERR_KEYVAL = 36;

    /** Error class: a wrong lock type. */
    public static final int ERR_LOCKTYPE = 37;

    /** Error class: the service name is not published. */
    public static final int ERR_NAME = 38;

    /** Error class: memory is exhausted. */
    public static final int ERR_NO_MEM = 39;

    /** Error class: the ranks' arguments differ. */
    public static final int ERR_NOT_SAME = 40;

    /** Error class: the disk is full. */
    public static final int ERR_NO_SPACE = 41;

    /** Error class: the file is missing. */
    public static final int ERR_NO_SUCH_FILE = 42;

    /** Error class: a wrong port. */
    public static final int ERR_PORT = 43;

    /** Error class: the quota is spent. */
    public static final int ERR_QUOTA = 44;

    /** Error class: the file is read-only. */
    public static final int ERR_READ_ONLY = 45;

    /** Error class: conflicting accesses to a window. */
    public static final int ERR_RMA_CONFLICT = 46;

    /** Error class: a window call outside its epoch. */
    public static final int ERR_RMA_SYNC = 47;

    /** Error class: a wrong service name. */
    public static final int ERR_SERVICE = 48;

    /** Error class: a wrong size. */
    public static final int ERR_SIZE = 49;

    /** Error class: spawning failed. */
    public static final int ERR_SPAWN = 50;

    /** Error class: an unknown data representation. */
    public static final int ERR_UNSUPPORTED_DATAREP = 51;

    /** Error class: a call that is not offered. */
    public static final int ERR_UNSUPPORTED_OPERATION = 52;

    /** Error class: a wrong window. */
    public static final int ERR_WIN = 53;

    /** Error class: a peer has aborted. */
    public static final int ERR_PROC_ABORTED = 74;

    /** Error class: a system resource is exhausted. */
    public static final int ERR_SYSRESOURCE = -2;

    /** No datatype. */
    public static final Datatype DATATYPE_NULL = new Datatype(TypeMap.NULL);

    /** One {@code byte}. It reduces as unsigned. */
    public static final Datatype BYTE = predefined(Basic.BYTE);

    /** One {@code boolean}. */
    public static final Datatype BOOLEAN = predefined(Basic.BOOLEAN);

    /** One {@code char}. */
    public static final Datatype CHAR = predefined(Basic.CHAR);

    /** One {@code short}. */
    public static final Datatype SHORT = predefined(Basic.SHORT);

    /** One {@code int}. */
    public static final Datatype INT = predefined(Basic.INT);

    /** One {@code long}. */
    public static final Datatype LONG = predefined(Basic.LONG);

    /** One {@code float}. */
    public static final Datatype FLOAT = predefined(Basic.FLOAT);

    /** One {@code double}. */
    public static final Datatype DOUBLE = predefined(Basic.DOUBLE);

    /** A byte of what {@link Comm#pack} makes. */
    public static final Datatype PACKED = new Datatype(TypeMap.BYTE, "MPI_PACKED");

    /** A complex number of two {@code float} parts. */
    public static final Datatype FLOAT_COMPLEX = predefined(Basic.FLOAT_COMPLEX);

    /** A complex number of two {@code double} parts. */
    public static final Datatype DOUBLE_COMPLEX = predefined(Basic.DOUBLE_COMPLEX);

    /** One {@code int} value and its {@code int} index. */
    public static final Datatype INT2 = predefined(Basic.INT2);

    /** One {@code short} value and its {@code int} index. */
    public static final Datatype SHORT_INT = predefined(Basic.SHORT_INT);

    /** One {@code long} value and its {@code int} index. */
    public static final Datatype LONG_INT = predefined(Basic.LONG_INT);

    /** One {@code float} value and its {@code int} index. */
    public static final Datatype FLOAT_INT = predefined(Basic.FLOAT_INT);

    /** One {@code double} value and its {@code int} index. */
    public static final Datatype DOUBLE_INT = predefined(Basic.DOUBLE_INT);

    /** Reads and writes items of {@link #INT2}. */
    public static final Int2 int2 = new Int2();

    /** Reads and writes items of {@link #SHORT_INT}. */
    public static final ShortInt shortInt = new ShortInt();

    /** Reads and writes items of {@link #LONG_INT}. */
    public static final LongInt longInt = new LongInt();

    /** Reads and writes items of {@link #FLOAT_INT}. */
    public static final FloatInt floatInt = new FloatInt();

    /** Reads and writes items of {@link #DOUBLE_INT}. */
    public static final DoubleInt doubleInt = new DoubleInt();

    /** The greater. */
    public static final Op MAX = new Op(Builtin.MAX);

    /** The lesser. */
    public static final Op MIN = new Op(Builtin.MIN);

    /** The sum. */
    public static final Op SUM = new Op(Builtin.SUM);

    /** The product. */
    public static final Op PROD = new Op(Builtin.PROD);

    /** Logical and. */
    public static final Op LAND = new Op(Builtin.LAND);

    /** Logical or. */
    public static final Op LOR = new Op(Builtin.LOR);

    /** Logical exclusive or. */
    public static final Op LXOR = new Op(Builtin.LXOR);

    /** Bitwise and. */
    public static final Op BAND = new Op(Builtin.BAND);

    /** Bitwise or. */
    public static final Op BOR = new Op(Builtin.BOR);

    /** Bitwise exclusive or. */
    public static final Op BXOR = new Op(Builtin.BXOR);

    /** The pair with the lesser value, and of equal ones the lower index. */
    public static final Op MINLOC = new Op(Builtin.MINLOC);

    /** The pair with the greater value, and of equal ones the lower index. */
    public static final Op MAXLOC = new Op(Builtin.MAXLOC);

    /** For windows: the new value. */
    public static final Op REPLACE = new Op(Builtin.REPLACE);

    /** For windows: the old value. */
    public static final Op NO_OP = new Op(Builtin.NO_OP);

    /** An error ends the job, with its class as the exit status. Communicators and windows start with this. */
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(ErrorHandler.Policy.FATAL);

    /** Has the effect of {@link #ERRORS_ARE_FATAL}. */
    public static final Errhandler ERRORS_ABORT = new Errhandler(ErrorHandler.Policy.ABORT);

    /** An error throws {@link MPIException}. Files start with this. */
    public static final Errhandler ERRORS_RETURN = new Errhandler(ErrorHandler.Policy.RETURN);

    /** All the processes of the job. */
    public static final Intracomm COMM_WORLD = new Intracomm(null);

    /** This process alone. */
    public static final Intracomm COMM_SELF = new Intracomm(null);

    /** The group with no member. */
    public static final Group GROUP_EMPTY = new Group(PeerGroup.EMPTY);

    /** A request that is always complete. */
    public static final Request REQUEST_NULL = new Request(null);

    /** No hints. */
    public static final Info INFO_NULL = new Info(null);

    /** How this process was started: {@code command}, {@code argv}, {@code maxprocs}, {@code host} and more. */
    public static final Info INFO_ENV = new Info(null);

    private static final List<ThreadLevel> THREAD_LEVELS = List.of(ThreadLevel.values());

    /** Everything here is static, so an instance is of no use. */
    public MPI() {}

    /** Starts MPI, and returns {@code args}. A process does this once, before its other calls. */
    public static String[] Init(String[] args) throws MPIException {
        InitThread(args, THREAD_SINGLE);
        return args;
    }

    /** As {@link #Init}, and returns how much of the required thread level is provided. */
    public static int InitThread(String[] args, int required) throws MPIException {
        try {
            World world = ProcessRuntime.current()
                    .init(THREAD_LEVELS.get(
                            Arguments.below(required, THREAD_LEVELS.size(), ErrorClass.ARG, "the thread level")));
            COMM_WORLD.bind(world.everyone());
            COMM_SELF.bind(world.self());
        } catch (MpiError e) {
            throw new MPIException(e);
        }
        return queryThread();
    }

    /** Ends MPI, once all processes have called it. */
    public static void Finalize() throws MPIException {
        World world = Calls.world();
        try {
            ProcessRuntime.current().finish();
        } catch (MpiError e) {
            throw Calls.failure(world.handler(), e);
        }
    }

    /** Whether {@link #Init} has been called. */
    public static boolean isInitialized() throws MPIException {
        return ProcessRuntime.current().isInitialized();
    }

    /** Whether {@link #Finalize} has returned. */
    public static boolean isFinalized() throws MPIException {
        return ProcessRuntime.current().isFinished();
    }

    /** The thread level that is provided. */
    public static int queryThread() throws MPIException {
        return THREAD_LEVELS.indexOf(Calls.world().threadLevel());
    }

    /** Whether this thread is the one that called {@link #Init}. */
    public static boolean isThreadMain() throws MPIException {
        Calls.world();
        return ProcessRuntime.current().isMainThread();
    }

    /** Seconds since {@link #Init}. */
    public static double wtime() throws MPIException {
        return Calls.world().time();
    }

    /** The smallest step of {@link #wtime}, in seconds. */
    public static double wtick() throws MPIException {
        return Calls.world().tick();
    }

    /** The name of this host. */
    public static String getProcessorName() throws MPIException {
        Calls.world();
        return ThisHost.name();
    }

    /** The version of the MPI standard that vmpi follows. */
    public static Version getVersion() {
        return new Version();
    }

    /** Names this library. */
    public static String getLibVersion() {
        return "vmpi, MPI " + VERSION + "." + SUBVERSION + " in pure Java";
    }

    /** Allows buffered sends of as many bytes as the array holds to be under way. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Calls.run(world -> world.bufferedSends().attach(buffer));
    }

    /** Waits for the buffered sends, and returns the attached array, or null. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return Calls.call(world -> world.bufferedSends().detach());
    }

    /** A hook for profilers, which does nothing. */
    public static void pControl(int level, @Nullable Object obj) {}

    /** A direct buffer in native order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }

    /** A direct buffer in native order. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /** A direct buffer in native order. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /** A direct buffer in native order. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /** A direct buffer in native order. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /** A direct buffer in native order. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /** A direct buffer in native order. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** A view of a buffer from an index to its capacity. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice().order(buf.order());
    }

    /** A view of an array from an index on. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return ByteBuffer.wrap(buf).position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /** A view of a buffer from an index to its capacity. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** A view of an array from an index on. */
    public static CharBuffer slice(char[] buf, int offset) {
        return CharBuffer.wrap(buf).position(offset).slice();
    }

    /** A view of a buffer from an index to its capacity. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** A view of an array from an index on. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return ShortBuffer.wrap(buf).position(offset).slice();
    }

    /** A view of a buffer from an index to its capacity. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** A view of an array from an index on. */
    public static IntBuffer slice(int[] buf, int offset) {
        return IntBuffer.wrap(buf).position(offset).slice();
    }

    /** A view of a buffer from an index to its capacity. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** A view of an array from an index on. */
    public static LongBuffer slice(long[] buf, int offset) {
        return LongBuffer.wrap(buf).position(offset).slice();
    }

    /** A view of a buffer from an index to its capacity. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** A view of an array from an index on. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return FloatBuffer.wrap(buf).position(offset).slice();
    }

    /** A view of a buffer from an index to its capacity. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** A view of an array from an index on. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return DoubleBuffer.wrap(buf).position(offset).slice();
    }

    private static Datatype predefined(Basic basic) {
        return new Datatype(basic.newType(), "MPI_" + basic);
    }
}
