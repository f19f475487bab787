package programs.api;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static programs.api.Checks.buffer;
import static programs.api.Checks.fails;
import static programs.api.Checks.holds;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;
import static programs.api.Checks.zeros;

import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/** One-sided access, under each kind of synchronisation. Several results show an update that is lost or done twice. */
final class WindowChapter implements Checks.Step {
    private static final int TURNS = 5;

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank;
    private final int next;
    private final int previous;

    WindowChapter(int rank) {
        this.rank = rank;
        this.next = (rank + 1) % 4;
        this.previous = (rank + 3) % 4;
    }

    private interface Use {
        void of(Win window, IntBuffer memory) throws MPIException;
    }

    @Override
    public void run() throws MPIException {
        for (Use use : List.<Use>of(this::fences, this::locks, this::atomics, this::requests, this::labels)) {
            IntBuffer memory = buffer(0, 0, 100 + rank);
            Win window = new Win(memory, 3, 1, MPI.INFO_NULL, world);
            same(MPI.ERRORS_ARE_FATAL, window.getErrhandler());
            window.setErrhandler(MPI.ERRORS_RETURN);
            use.of(window, memory);
            window.free();
            fails(MPI.ERR_WIN, "freed", window::sync);
        }
        dynamic();
        postAndStart();
    }

    private void fences(Win window, IntBuffer memory) throws MPIException {
        IntBuffer got = zeros(1);
        window.fence(MPI.MODE_NOPRECEDE);
        window.put(buffer(rank), 1, INT, next, 0, 1, INT);
        window.get(got, 1, INT, next, 2, 1, INT);
        for (int target = 0; target < 4; target++) {
            window.accumulate(buffer(rank + 1), 1, INT, target, 1, 1, INT, SUM);
        }
        fails(MPI.ERR_DISP, "has 12", () -> window.put(got, 1, INT, next, 3, 1, INT));
        window.fence(MPI.MODE_NOSUCCEED);
        holds(memory, previous, 10, 100 + rank);
        holds(got, 100 + next);
        fails(MPI.ERR_RMA_SYNC, "outside an epoch", () -> window.put(got, 1, INT, next, 0, 1, INT));
    }

    private void locks(Win window, IntBuffer memory) throws MPIException {
        IntBuffer value = zeros(1);
        for (int turn = 0; turn < TURNS; turn++) {
            window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            window.get(value, 1, INT, 0, 0, 1, INT);
            window.flushLocal(0);
            window.put(buffer(value.get(0) + 1), 1, INT, 0, 0, 1, INT);
            window.unlock(0);
        }
        world.barrier();
        window.sync();
        same(rank == 0 ? 4 * TURNS : 0, memory.get(0));
        fails(MPI.ERR_RMA_SYNC, "rank 2 is not locked", () -> window.unlock(2));
        fails(MPI.ERR_LOCKTYPE, "is 8", () -> window.lock(8, 0, 0));
    }

    private void atomics(Win window, IntBuffer memory) throws MPIException {
        IntBuffer old = zeros(1);
        int[] totals = new int[2];
        window.lockAll(0);
        for (int turn = 0; turn < TURNS; turn++) {
            window.fetchAndOp(buffer(1), old, INT, 1, 0, SUM);
            window.flush(1);
            totals[0] += 1 << old.get(0);
        }
        window.compareAndSwap(buffer(1 + rank), zeros(1), old, INT, 2, 1);
        window.flushAll();
        totals[1] = old.get(0) == 0 ? 1 : 0;
        window.getAccumulate(buffer(7), 1, INT, old, 1, INT, next, 2, 1, INT, MPI.REPLACE);
        window.flushLocalAll();
        holds(old, 100 + next);
        window.unlockAll();
        world.allReduce(totals, 2, INT, SUM);
        same(ints((1 << (4 * TURNS)) - 1, 1), totals);
        same(7, memory.get(2));
    }

    private void requests(Win window, IntBuffer memory) throws MPIException {
        IntBuffer got = zeros(2);
        window.lock(MPI.LOCK_SHARED, next, 0);
        Request.waitAll(new Request[] {
            window.rPut(buffer(rank), 1, INT, next, 0, 1, INT),
            window.rAccumulate(buffer(5), 1, INT, next, 1, 1, INT, SUM),
            window.rGet(got, 1, INT, next, 2, 1, INT),
            window.rGetAccumulate(null, 0, INT, MPI.slice(got, 1), 1, INT, next, 1, 1, INT, MPI.NO_OP)
        });
        holds(got, 100 + next, 5);
        window.unlock(next);
        world.barrier();
        holds(memory, previous, 5, 100 + rank);
    }

    private void labels(Win window, IntBuffer memory) throws MPIException {
        that(window.getAttr(MPI.WIN_BASE) == memory);
        same(List.of(12, 4), List.of(window.getAttr(MPI.WIN_SIZE), window.getAttr(MPI.WIN_DISP_UNIT)));
        same(MPI.IDENT, Group.compare(world.getGroup(), window.getGroup()));
        window.setName("mine");
        same("mine", window.getName());
        Info hints = new Info();
        hints.set("no_locks", "true");
        window.setInfo(hints);
        same("true", window.getInfo().get("no_locks"));
        int key = Win.createKeyval();
        window.setAttr(key, 5L);
        same(5L, window.getAttr(key));
        window.deleteAttr(key);
        same(null, window.getAttr(key));
        Win.freeKeyval(key);
        window.callErrhandler(MPI.ERR_OTHER);
    }

    private void dynamic() throws MPIException {
        int count = 30_000;
        IntBuffer memory = zeros(count);
        Win window = new Win(MPI.INFO_NULL, world);
        window.attach(memory, count);
        window.fence(0);
        window.put(buffer(IntStream.range(rank, rank + count).toArray()), count, INT, next, 0, count, INT);
        window.fence(0);
        holds(memory, IntStream.range(previous, previous + count).toArray());
        window.detach(memory);
        window.free();
    }

    private void postAndStart() throws MPIException {
        IntBuffer memory = zeros(1);
        Win window = new Win(1, 1, MPI.INFO_NULL, world, memory, Win.FLAVOR_PRIVATE);
        for (int turn = 0; turn < 2; turn++) {
            window.post(world.getGroup().incl(ints(previous)), 0);
            window.start(world.getGroup().incl(ints(next)), 0);
            window.put(buffer(10 * turn + rank), 1, INT, next, 0, 1, INT);
            window.complete();
            if (turn == 0) {
                window.waitFor();
            }
            while (turn == 1 && !window.test()) {
                Thread.onSpinWait();
            }
            holds(memory, 10 * turn + previous);
        }
        window.free();
    }
}
