package programs.api;

import static programs.api.Checks.fails;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;

import java.io.IOException;
import java.nio.ByteOrder;
import mpi.Count;
import mpi.Freeable;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;

/** What a program can ask about the runtime, the buffer helpers, and the small value classes. */
final class EnvironmentChapter implements Checks.Step {
    @Override
    public void run() throws MPIException {
        inquiries();
        buffers();
        info();
        values();
    }

    @SuppressWarnings("InstantiatingUtilityClass")
    private static void inquiries() throws MPIException {
        same(MPI.class, new MPI().getClass());
        same(ints(3, 1), ints(MPI.getVersion().getVersion(), MPI.getVersion().getSubVersion()));
        that(MPI.getLibVersion().startsWith("vmpi"));
        that(MPI.isThreadMain());
        same(MPI.THREAD_SINGLE, MPI.queryThread());
        same(MPI.INFO_ENV.get("host"), MPI.getProcessorName());
        same(Tour.class.getName(), MPI.INFO_ENV.get("command"));
        double before = MPI.wtime();
        MPI.pControl(1, "ignored");
        that(MPI.wtime() >= before && MPI.wtick() > 0 && MPI.wtick() < 1e-3);
        same(Integer.MAX_VALUE, MPI.COMM_WORLD.getAttr(MPI.TAG_UB));
        same(false, MPI.COMM_WORLD.getAttr(MPI.WTIME_IS_GLOBAL));
        fails(MPI.ERR_OTHER, "only once", () -> MPI.Init(new String[0]));
    }

    private static void buffers() {
        same(ByteOrder.nativeOrder(), MPI.newByteBuffer(1).order());
        same((byte) 7, MPI.slice(MPI.newByteBuffer(3).put(2, (byte) 7), 2).get(0));
        same('x', MPI.slice(MPI.newCharBuffer(3).put(2, 'x'), 2).get(0));
        same((short) 7, MPI.slice(MPI.newShortBuffer(3).put(2, (short) 7), 2).get(0));
        same(7, MPI.slice(MPI.newIntBuffer(3).put(2, 7), 2).get(0));
        same(7L, MPI.slice(MPI.newLongBuffer(3).put(2, 7), 2).get(0));
        same(7f, MPI.slice(MPI.newFloatBuffer(3).put(2, 7), 2).get(0));
        same(7d, MPI.slice(MPI.newDoubleBuffer(3).put(2, 7), 2).get(0));
        same((byte) 7, MPI.slice(new byte[] {0, 7}, 1).get(0));
        same('x', MPI.slice(new char[] {0, 'x'}, 1).get(0));
        same((short) 7, MPI.slice(new short[] {0, 7}, 1).get(0));
        same(7, MPI.slice(new int[] {0, 7}, 1).get(0));
        same(7L, MPI.slice(new long[] {0, 7}, 1).get(0));
        same(7f, MPI.slice(new float[] {0, 7}, 1).get(0));
        same(7d, MPI.slice(new double[] {0, 7}, 1).get(0));
    }

    private static void info() throws MPIException {
        Info info = new Info();
        info.set("a", "1");
        info.set("b", "2");
        Info copy = info.dup();
        info.delete("a");
        same(null, info.get("a"));
        same("b", info.clone().getKey(0));
        same(2, copy.size());
        fails(MPI.ERR_INFO_NOKEY, "\"a\"", () -> info.delete("a"));
        fails(MPI.ERR_INFO_KEY, "has 40", () -> info.set("k".repeat(40), "v"));
        info.free();
        that(info.isNull() && MPI.INFO_NULL.isNull());
        fails(MPI.ERR_INFO, "freed", info::size);
        Freeable freeable = copy;
        freeable.free();
        that(copy.isNull());
    }

    private static void values() {
        Count count = new Count(3);
        count.setCount(1L << 40);
        same(1L << 40, count.getCount());
        that(count.equals(new Count(1L << 40)) && count.compareTo(new Count(3)) > 0);
        same(new Count(1L << 40).hashCode(), count.hashCode());
        same(MPI.ERR_OTHER, new MPIException("mine").getErrorCode());
        same("cause", new MPIException(new IOException("cause")).getCause().getMessage());
    }
}
