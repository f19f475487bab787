package programs.images;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import mpi.CartComm;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.UserFunction;
import mpi.Win;

/** Holds MPI's own objects, with requests of every kind under way. It needs two ranks. Argument: rounds. */
public final class Handles {
    private static final int LONG_MESSAGE = 40_000;

    private Handles() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        int peer = 1 - rank;
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        LongBuffer repeated = MPI.newLongBuffer(1);
        LongBuffer echoed = MPI.newLongBuffer(1);
        Prequest[] persistent = {
            MPI.COMM_WORLD.recvInit(echoed, 1, MPI.LONG, peer, 9),
            MPI.COMM_WORLD.sendInit(repeated, 1, MPI.LONG, peer, 9)
        };
        File file = new File(MPI.COMM_WORLD, "shared.bin", MPI.MODE_CREATE | MPI.MODE_RDWR);
        IntBuffer exposed = MPI.newIntBuffer(2);
        Win window = new Win(exposed, 2, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
        for (int round = 1; round <= Integer.parseInt(args[0]); round++) {
            CartComm ring = MPI.COMM_WORLD.createCart(new int[] {2}, new boolean[] {true}, false);
            ring.setName("ring " + round);
            Datatype everyOther = Datatype.createVector(LONG_MESSAGE / 2, 1, 2, MPI.LONG);
            everyOther.commit();
            LongBuffer out = MPI.newLongBuffer(LONG_MESSAGE).put(LONG_MESSAGE - 2, 100L * round + rank);
            LongBuffer in = MPI.slice(MPI.newLongBuffer(LONG_MESSAGE), 8);
            IntBuffer product = MPI.newIntBuffer(1).put(0, round + rank);
            Request[] requests = {ring.iRecv(in, LONG_MESSAGE / 2, MPI.LONG, peer, 0), null, null};
            requests[1] = ring.iSend(out, 1, everyOther, peer, 0);
            requests[2] = ring.iAllReduce(product, 1, MPI.INT, times(round));
            repeated.put(0, round);
            Prequest.startAll(persistent);
            MPI.COMM_WORLD.send(new int[] {round}, 1, MPI.INT, peer, 5);
            Status probed = MPI.COMM_WORLD.probe(peer, 5);
            window.fence(0);
            window.accumulate(MPI.newIntBuffer(1).put(0, round), 1, MPI.INT, peer, 1, 1, MPI.INT, MPI.SUM);
            window.fence(0);
            file.writeAt(8L * round + 4L * rank, new int[] {round}, 1, MPI.INT);
            int[] small = new int[1];
            MPI.COMM_WORLD.recv(small, 1, MPI.INT, probed.getSource(), probed.getTag());
            Request.waitAll(persistent);
            Request.waitAll(requests);
            if (rank == 0) {
                System.out.println(List.of(
                        ring.getName(),
                        in.get(LONG_MESSAGE / 2 - 1),
                        product.get(0),
                        echoed.get(0),
                        exposed.get(1),
                        small[0],
                        refusal()));
            }
            ring.free();
        }
        window.free();
        file.close();
        MPI.Finalize();
    }

    private static Op times(int offset) {
        return new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        inOut.putInt(0, in.getInt(0) * inOut.getInt(0) + offset);
                    }
                },
                true);
    }

    /** The handler that was set at the start is still there. */
    private static int refusal() {
        try {
            MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 99, 0);
            return 0;
        } catch (MPIException e) {
            return e.getErrorClass();
        }
    }
}
