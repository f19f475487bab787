package programs.mpj;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.GraphParms;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.ShiftParms;
import mpi.Status;
import mpi.User_function;

/** What mpiJava 1.2 defines and MPJ Express lacks or gets wrong, and what vmpi says of mistakes. It ends in an abort. */
public final class Beyond extends Chapter {
    public static void main(String[] args) {
        MPI.initThread(MPI.THREAD_MULTIPLE, 0, args);
        new Beyond().run();
        MPI.COMM_WORLD.Barrier();
        if (MPI.COMM_WORLD.Rank() == 0) {
            MPI.COMM_WORLD.Abort(7);
        }
        MPI.Finalize();
    }

    @Override
    void run() {
        environment();
        requests();
        communicators();
        topologies();
        offsets();
        inRankOrder();
        reductions();
        mistakes();
    }

    private void environment() {
        world.Attr_delete(MPI.TAG_UB);
        same(Integer.MAX_VALUE, world.Attr_get(MPI.TAG_UB));
        same(Runtime.getRuntime().availableProcessors(), MPI.NUM_OF_PROCESSORS);
        same(true, MPI.Wtick() > 0 && MPI.queryThread() >= MPI.THREAD_SERIALIZED);
        same(false, MPI.Get_processor_name().isEmpty());
        for (Errhandler handler : List.of(MPI.ERRORS_ARE_FATAL, MPI.ERRORS_RETURN)) {
            MPI.Errorhandler_set(handler);
            same(handler, MPI.Errorhandler_get());
        }
        same(MPI.class, new MPI().getClass());
        same(null, new MPIException().getMessage());
        same("mine", new MPIException(new MPIException("mine")).getCause().getMessage());
    }

    private void requests() {
        Request never = world.Irecv(new String[1], 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 99);
        never.Cancel();
        same(true, never.Wait().Test_cancelled());
        never.finalize();
        same(MPI.UNDEFINED, Request.Waitany(new Request[] {never, null}).index);
        same(MPI.ANY_SOURCE, MPI.EMPTY_STATUS.source);
        same(0, new Status().Get_count(MPI.INT));
        int[] reused = numbers(50_000);
        Request send = world.Isend(reused, 0, reused.length, MPI.INT, next, 0);
        Arrays.fill(reused, 0);
        Status status = world.Recv(reused, 0, reused.length, MPI.INT, previous, 0);
        same(ints(100 * previous + 49_999, 200_000), ints(reused[49_999], status.countInBytes));
        send.Wait().free();
        same(MPI.PROC_NULL, world.Recv(new Object[1], 0, 1, MPI.OBJECT, MPI.PROC_NULL, 0).source);
    }

    private void communicators() {
        Group all = world.Group();
        same(ints(3, 1), Group.Translate_ranks(all.Range_incl(new int[][] {{3, 0, -2}}), ints(0, 1), all));
        same(1, all.Range_excl(new int[][] {{0, 2, 1}}).Size());
        same(rank == 0, world.Split(rank == 0 ? MPI.UNDEFINED : 0, 0) == null);
        Intercomm inter = world.Create_intercomm(world.Split(rank == 0 ? 0 : 1, 0), 0, rank == 0 ? 1 : 0, 5);
        same(
                rank == 0 ? ints(3, 3) : ints(1, 1),
                ints(inter.Remote_size(), inter.Remote_group().Size()));
        same(ints(1, 2, 3, 0), Communicators.members(((Intercomm) inter.clone()).Merge(rank == 0)));
        same(MPI.CONGRUENT, Comm.Compare(MPI.COMM_SELF, (Comm) MPI.COMM_SELF.clone()));
    }

    private void topologies() {
        int[] lengths = {0, 1};
        Cartcomm.Dims_create(4, lengths);
        Cartcomm line =
                (Cartcomm) world.Create_cart(lengths, new boolean[2], false).clone();
        ShiftParms shift = line.Shift(0, 1);
        int[] value = {rank};
        line.Sendrecv_replace(value, 0, 1, MPI.INT, shift.rank_dest, 0, shift.rank_source, 0);
        same(Math.max(0, rank - 1), value[0]);
        same(rank < 3 ? rank : MPI.UNDEFINED, line.Map(ints(3), new boolean[1]));
        Graphcomm ring = (Graphcomm)
                world.Create_graph(ints(1, 2, 3, 4), ints(1, 2, 3, 0), false).clone();
        same(rank < 2 ? rank : MPI.UNDEFINED, ring.Map(ints(1, 2), ints(1, 0)));
        same(0, new GraphParms().edges.length);
    }

    private void offsets() {
        Collectives collectives = new Collectives();
        same(collectives.results(MPI.INT, 0), collectives.results(MPI.INT, 2));
        same(collectives.results(MPI.INT, 0), collectives.results(MPI.OBJECT, 3));
        int[] into = new int[8];
        Datatype nested = Datatype.Vector(2, 1, 2, MPI.INT2);
        world.Sendrecv(IntStream.range(0, 13).toArray(), 1, 2, nested, next, 0, into, 0, 8, MPI.INT, previous, 0);
        same(ints(1, 2, 5, 6, 7, 8, 11, 12), into);
    }

    private void inRankOrder() {
        User_function join = new User_function() {
            @Override
            public void Call(Object in, int from, Object inOut, int to, int count, Datatype type) {
                for (int i = 0; i < count; i++) {
                    ((String[]) inOut)[to + i] = ((String[]) in)[from + i] + ((String[]) inOut)[to + i];
                }
            }
        };
        Op op = new Op(join, false, 20);
        String[] own = {"a" + rank, "b" + rank, "c" + rank, "d" + rank};
        String[] result = {"", "", "", ""};
        world.Reduce(own, 0, result, 0, 1, MPI.OBJECT, op, 2);
        world.Allreduce(own, 1, result, 1, 1, MPI.OBJECT, op);
        world.Scan(own, 2, result, 2, 1, MPI.OBJECT, op);
        world.Reduce_scatter(own, 0, result, 3, ints(1, 1, 1, 1), MPI.OBJECT, op);
        String share = "x0x1x2x3".replace('x', (char) ('a' + rank));
        same(
                new String[] {rank == 2 ? "a0a1a2a3" : "", "b0b1b2b3", "c0c1c2c3".substring(0, 2 * rank + 2), share},
                result);
    }

    private void reductions() {
        int[] results = {0, 3 << rank, 3 << rank};
        world.Reduce_scatter(numbers(5), 1, results, 0, ints(1, 1, 1, 1), MPI.INT, MPI.SUM);
        world.Allreduce(results, 1, results, 1, 1, MPI.INT, MPI.BOR);
        world.Allreduce(results, 2, results, 2, 1, MPI.INT, MPI.BXOR);
        same(ints(604 + 4 * rank, 31, 17), results);
    }

    private void mistakes() {
        int[] two = new int[2];
        fails("ERR_RANK: the rank is -1", () -> world.Send(two, 0, 1, MPI.INT, -1, 0));
        fails("ERR_TAG: the tag is -1", () -> world.Recv(two, 0, 1, MPI.INT, 0, -1));
        fails("ERR_ARG: the offset is -1", () -> world.Send(two, -1, 1, MPI.INT, 0, 0));
        fails("needs 8 bytes, but the buffer holds 4", () -> world.Send(two, 1, 2, MPI.INT, 0, 0));
        fails("must be of class double[]", () -> world.Send(two, 0, 1, MPI.DOUBLE, 0, 0));
        fails("index 1 of a buffer of 1", () -> world.Send(new String[1], 0, 2, MPI.OBJECT, 0, 0));
        fails("NotSerializableException", () -> world.Send(new Object[] {this}, 0, 1, MPI.OBJECT, 0, 0));
        fails("ERR_TYPE", () -> world.Send(two, 0, 1, MPI.NULL, 0, 0));
        fails("ERR_TYPE", () -> new Datatype().Size());
        fails("ERR_COMM", MPI.COMM_NULL::Rank);
        fails("ERR_GROUP", MPI.GROUP_NULL::Size);
        fails("ERR_OP", () -> world.Allreduce(two, 0, two, 0, 1, MPI.INT, MPI.MAXLOC));
        fails("cannot mix", () -> Datatype.Struct(ints(1, 1), two, new Datatype[] {MPI.INT, MPI.LONG}));
        String[] words = {"a", "b"};
        fails(
                "2 objects have arrived, but there is room for 1",
                () -> world.Sendrecv(words, 0, 2, MPI.OBJECT, next, 1, words, 0, 1, MPI.OBJECT, previous, 1));
    }

    private static void same(Object expected, Object found) {
        if (!Objects.deepEquals(expected, found)) {
            throw new AssertionError("expected and found: " + Arrays.deepToString(new Object[] {expected, found}));
        }
    }

    private static void fails(String words, Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            same(words, e.getMessage().contains(words) ? words : e.getMessage());
            return;
        }
        throw new AssertionError("no error with " + words);
    }
}
