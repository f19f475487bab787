package programs.api;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static programs.api.Checks.buffer;
import static programs.api.Checks.fails;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.zeros;
import static programs.api.Forms.both;

import java.nio.IntBuffer;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Every collective of an intracommunicator, in each of its forms. Rank {@code r} brings {@code r + 1}. */
final class CollectiveChapter implements Checks.Step {
    private static final int ROOT = 2;
    private static final int[] ONES = {1, 1, 1, 1};
    private static final int[] BACKWARDS = {3, 2, 1, 0};
    private static final int[] RISING = {1, 2, 3, 4};
    private static final int[] FALLING = {4, 3, 2, 1};

    private final Intracomm comm = MPI.COMM_WORLD;
    private final int rank;
    private final int[] own;
    private final IntBuffer mine;
    private final IntBuffer rising = buffer(RISING);

    CollectiveChapter(int rank) {
        this.rank = rank;
        this.own = ints(rank + 1);
        this.mine = buffer(own);
    }

    @Override
    public void run() throws MPIException {
        comm.iBarrier().waitFor();
        both(own, ints(3), b -> comm.bcast(b, 1, INT, ROOT), b -> comm.iBcast(b, 1, INT, ROOT));
        gathers();
        scatters();
        allGathers();
        allToAlls();
        reductions();
        scatteredReductions();
        scans();
        large();
        abandoned();
        fails(MPI.ERR_ROOT, "is 9", () -> comm.bcast(mine, 1, INT, 9));
        fails(MPI.ERR_COUNT, "holds 4", () -> comm.allGather(mine, 1, INT, zeros(1), 1, INT));
        fails(MPI.ERR_ARG, "1 entries, and 4", () -> comm.allGatherv(rising, ints(1), BACKWARDS, INT));
    }

    /** The end of a collective whose request has been given up must not complete a later one. */
    private void abandoned() throws MPIException {
        Intracomm aside = comm.dup();
        Request later = MPI.REQUEST_NULL;
        if (rank == ROOT) {
            Request early = aside.iBarrier();
            early.free();
            early.waitFor();
            later = aside.iBarrier();
        }
        comm.barrier();
        if (rank != ROOT) {
            aside.iBarrier().waitFor();
        }
        comm.barrier();
        Checks.that(rank != ROOT || !later.test());
        comm.barrier();
        (rank == ROOT ? later : aside.iBarrier()).waitFor();
        aside.free();
    }

    private void gathers() throws MPIException {
        both(
                atRoot(RISING, new int[4]),
                b -> comm.gather(mine, 1, INT, b, 1, INT, ROOT),
                b -> comm.iGather(mine, 1, INT, b, 1, INT, ROOT));
        both(
                atRoot(ownAt(ROOT), own),
                atRoot(RISING, own),
                b -> comm.gather(b, 1, INT, ROOT),
                b -> comm.iGather(b, 1, INT, ROOT));
        both(
                atRoot(FALLING, new int[4]),
                b -> comm.gatherv(mine, 1, INT, b, ONES, BACKWARDS, INT, ROOT),
                b -> comm.iGatherv(mine, 1, INT, b, ONES, BACKWARDS, INT, ROOT));
        if (rank == ROOT) {
            both(
                    ownAt(1),
                    FALLING,
                    b -> comm.gatherv(b, ONES, BACKWARDS, INT, ROOT),
                    b -> comm.iGatherv(b, ONES, BACKWARDS, INT, ROOT));
        } else {
            both(own, own, b -> comm.gatherv(b, 1, INT, ROOT), b -> comm.iGatherv(b, 1, INT, ROOT));
        }
    }

    private void scatters() throws MPIException {
        both(
                own,
                b -> comm.scatter(rising, 1, INT, b, 1, INT, ROOT),
                b -> comm.iScatter(rising, 1, INT, b, 1, INT, ROOT));
        both(
                atRoot(RISING, ints(0)),
                atRoot(RISING, own),
                b -> comm.scatter(b, 1, INT, ROOT),
                b -> comm.iScatter(b, 1, INT, ROOT));
        both(
                ints(4 - rank),
                b -> comm.scatterv(rising, ONES, BACKWARDS, INT, b, 1, INT, ROOT),
                b -> comm.iScatterv(rising, ONES, BACKWARDS, INT, b, 1, INT, ROOT));
        if (rank == ROOT) {
            both(
                    FALLING,
                    FALLING,
                    b -> comm.scatterv(b, ONES, BACKWARDS, INT, ROOT),
                    b -> comm.iScatterv(b, ONES, BACKWARDS, INT, ROOT));
        } else {
            both(own, b -> comm.scatterv(b, 1, INT, ROOT), b -> comm.iScatterv(b, 1, INT, ROOT));
        }
    }

    private void allGathers() throws MPIException {
        both(RISING, b -> comm.allGather(mine, 1, INT, b, 1, INT), b -> comm.iAllGather(mine, 1, INT, b, 1, INT));
        both(ownAt(rank), RISING, b -> comm.allGather(b, 1, INT), b -> comm.iAllGather(b, 1, INT));
        both(
                FALLING,
                b -> comm.allGatherv(mine, 1, INT, b, ONES, BACKWARDS, INT),
                b -> comm.iAllGatherv(mine, 1, INT, b, ONES, BACKWARDS, INT));
        both(
                ownAt(3 - rank),
                FALLING,
                b -> comm.allGatherv(b, ONES, BACKWARDS, INT),
                b -> comm.iAllGatherv(b, ONES, BACKWARDS, INT));
    }

    private void allToAlls() throws MPIException {
        IntBuffer row = buffer(10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3);
        int[] column = {rank, 10 + rank, 20 + rank, 30 + rank};
        int[] reversed = {30 + rank, 20 + rank, 10 + rank, rank};
        int[] forwards = {0, 1, 2, 3};
        both(column, b -> comm.allToAll(row, 1, INT, b, 1, INT), b -> comm.iAllToAll(row, 1, INT, b, 1, INT));
        both(
                reversed,
                b -> comm.allToAllv(row, ONES, forwards, INT, b, ONES, BACKWARDS, INT),
                b -> comm.iAllToAllv(row, ONES, forwards, INT, b, ONES, BACKWARDS, INT));
        Datatype[] types = {INT, INT, INT, INT};
        int[] from = {0, 4, 8, 12};
        int[] to = {12, 8, 4, 0};
        both(
                reversed,
                b -> comm.allToAllw(row, ONES, from, types, b, ONES, to, types),
                b -> comm.iAllToAllw(row, ONES, from, types, b, ONES, to, types));
        int[] array = new int[4];
        comm.allToAllw(row, ONES, from, types, array, ONES, from, types);
        same(column, array);
    }

    private void reductions() throws MPIException {
        both(
                atRoot(ints(10), ints(0)),
                b -> comm.reduce(mine, b, 1, INT, SUM, ROOT),
                b -> comm.iReduce(mine, b, 1, INT, SUM, ROOT));
        both(
                own,
                atRoot(ints(10), own),
                b -> comm.reduce(b, 1, INT, SUM, ROOT),
                b -> comm.iReduce(b, 1, INT, SUM, ROOT));
        both(ints(10), b -> comm.allReduce(mine, b, 1, INT, SUM), b -> comm.iAllReduce(mine, b, 1, INT, SUM));
        both(own, ints(10), b -> comm.allReduce(b, 1, INT, SUM), b -> comm.iAllReduce(b, 1, INT, SUM));
    }

    private void scatteredReductions() throws MPIException {
        int[] share = {4 * own[0]};
        int[] inPlace = {share[0], 2, 3, 4};
        both(
                share,
                b -> comm.reduceScatter(rising, b, ONES, INT, SUM),
                b -> comm.iReduceScatter(rising, b, ONES, INT, SUM));
        both(RISING, inPlace, b -> comm.reduceScatter(b, ONES, INT, SUM), b -> comm.iReduceScatter(b, ONES, INT, SUM));
        both(
                share,
                b -> comm.reduceScatterBlock(rising, b, 1, INT, SUM),
                b -> comm.iReduceScatterBlock(rising, b, 1, INT, SUM));
        both(
                RISING,
                inPlace,
                b -> comm.reduceScatterBlock(b, 1, INT, SUM),
                b -> comm.iReduceScatterBlock(b, 1, INT, SUM));
    }

    private void scans() throws MPIException {
        int[] upTo = {ints(1, 3, 6, 10)[rank]};
        int[] below = {ints(1, 1, 3, 6)[rank]};
        both(upTo, b -> comm.scan(mine, b, 1, INT, SUM), b -> comm.iScan(mine, b, 1, INT, SUM));
        both(own, upTo, b -> comm.scan(b, 1, INT, SUM), b -> comm.iScan(b, 1, INT, SUM));
        both(own, below, b -> comm.exScan(mine, b, 1, INT, SUM), b -> comm.iExScan(mine, b, 1, INT, SUM));
        both(own, below, b -> comm.exScan(b, 1, INT, SUM), b -> comm.iExScan(b, 1, INT, SUM));
    }

    private void large() throws MPIException {
        int count = 50_000;
        both(
                IntStream.range(0, count).map(i -> i + rank).toArray(),
                IntStream.range(0, count).map(i -> 4 * i + 6).toArray(),
                b -> comm.allReduce(b, count, INT, SUM),
                b -> comm.iAllReduce(b, count, INT, SUM));
    }

    private int[] atRoot(int[] there, int[] elsewhere) {
        return rank == ROOT ? there : elsewhere;
    }

    private int[] ownAt(int index) {
        int[] values = new int[4];
        values[index] = own[0];
        return values;
    }
}
