package programs.api;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static programs.api.Checks.buffer;
import static programs.api.Checks.fails;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;
import static programs.api.Forms.both;

import java.nio.IntBuffer;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** An intercommunicator between rank 0 and the other three. */
final class IntercommChapter implements Checks.Step {
    private final int rank;
    private final boolean alone;

    IntercommChapter(int rank) {
        this.rank = rank;
        this.alone = rank == 0;
    }

    @Override
    public void run() throws MPIException {
        Intracomm local = MPI.COMM_WORLD.split(alone ? 0 : 1, 0);
        Intercomm inter = MPI.COMM_WORLD.createIntercomm(local, 0, alone ? 1 : 0, 11);
        that(inter.isInter() && Intercomm.getParent().isNull());
        same(alone ? 3 : 1, inter.getRemoteSize());
        CommunicatorChapter.members(inter.getRemoteGroup(), alone ? ints(1, 2, 3) : ints(0));
        messages(inter);
        collectives(inter);
        CommunicatorChapter.gathers(inter.merge(alone), 1, 2, 3, 0);
        CommunicatorChapter.copies(inter, inter.iDup(), inter.dup(), inter.clone(), inter.dupWithInfo(MPI.INFO_NULL));
        inter.free();
        local.free();
    }

    private void messages(Intercomm inter) throws MPIException {
        int[] value = {rank};
        for (int i = 0; alone && i < 3; i++) {
            int source = inter.recv(value, 1, INT, MPI.ANY_SOURCE, 0).getSource();
            same(source + 1, value[0]);
        }
        if (!alone) {
            inter.sSend(value, 1, INT, 0, 0);
            fails(MPI.ERR_RANK, "from 0 to 0", () -> inter.send(value, 1, INT, 1, 0));
        }
    }

    private void collectives(Intercomm inter) throws MPIException {
        IntBuffer mine = buffer(10 + rank);
        int second = alone ? 1 : rank == 2 ? MPI.ROOT : MPI.PROC_NULL;
        both(
                ints(rank),
                ints(alone ? 2 : rank),
                b -> inter.bcast(b, 1, INT, second),
                b -> inter.iBcast(b, 1, INT, second));
        int first = alone ? MPI.ROOT : 0;
        both(
                alone ? ints(11, 12, 13) : ints(0),
                b -> inter.gather(mine, 1, INT, b, 1, INT, first),
                b -> inter.iGather(mine, 1, INT, b, 1, INT, first));
        both(
                ints(alone ? 36 : 10),
                b -> inter.allReduce(mine, b, 1, INT, SUM),
                b -> inter.iAllReduce(mine, b, 1, INT, SUM));
        both(
                alone ? ints(11, 12, 13) : ints(10),
                b -> inter.allGather(mine, 1, INT, b, 1, INT),
                b -> inter.iAllGather(mine, 1, INT, b, 1, INT));
    }
}
