package programs.mpj;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Sends in every mode, of primitives and of objects. */
final class PointToPoint extends Chapter {
    @Override
    void run() {
        modes();
        primitives();
        objects();
        probes();
    }

    private void modes() {
        MPI.Buffer_attach(ByteBuffer.allocate(10_000));
        int[] data = numbers(9);
        arrives(() -> world.Send(data, 1, 1, MPI.INT, next, 0));
        arrives(() -> world.Ssend(data, 2, 1, MPI.INT, next, 0));
        arrives(() -> world.Bsend(data, 3, 1, MPI.INT, next, 0));
        arrives(() -> world.Rsend(data, 4, 1, MPI.INT, next, 0));
        arrives(() -> world.Isend(data, 5, 1, MPI.INT, next, 0).Wait());
        arrives(() -> world.Issend(data, 6, 1, MPI.INT, next, 0).Wait());
        arrives(() -> world.Ibsend(data, 7, 1, MPI.INT, next, 0).Wait());
        arrives(() -> world.Irsend(data, 8, 1, MPI.INT, next, 0).Wait());
        notes.print("modes");
        for (Prequest send : List.of(
                world.Send_init(data, 1, 1, MPI.INT, next, 0),
                world.Ssend_init(data, 2, 1, MPI.INT, next, 0),
                world.Bsend_init(data, 3, 1, MPI.INT, next, 0),
                world.Rsend_init(data, 4, 1, MPI.INT, next, 0))) {
            arrives(() -> {
                send.Start();
                send.Wait();
            });
        }
        MPI.Buffer_detach();
        notes.print("persistent modes");
    }

    private void arrives(Runnable send) {
        int[] into = new int[2];
        Request receive = world.Irecv(into, 1, 1, MPI.INT, previous, 0);
        world.Barrier();
        send.run();
        receive.Wait();
        notes.add(into[1]);
    }

    private void primitives() {
        passes(new byte[] {0, (byte) -rank}, MPI.BYTE);
        passes(new char[] {'-', (char) ('a' + rank)}, MPI.CHAR);
        passes(new short[] {0, (short) rank}, MPI.SHORT);
        passes(new boolean[] {false, rank == 1}, MPI.BOOLEAN);
        passes(new long[] {0, (long) rank << 40}, MPI.LONG);
        passes(new float[] {0, rank / 4f}, MPI.FLOAT);
        passes(new double[] {0, rank / 8d}, MPI.DOUBLE);
        notes.print("primitives");
        int[] halo = numbers(6);
        Status status = world.Sendrecv(halo, 1, 2, MPI.INT, next, rank, halo, 3, 3, MPI.INT, MPI.ANY_SOURCE, previous);
        notes.add(halo, status.source, status.tag, status.Get_count(MPI.INT)).print("one array");
    }

    private void passes(Object array, Datatype type) {
        world.Sendrecv_replace(array, 1, 1, type, next, 1, previous, 1);
        notes.add(array);
    }

    private void objects() {
        int[][] rows = {{rank}, {rank, rank}, new int[50_000]};
        int[][] into = new int[4][];
        Request send = world.Isend(rows, 0, 3, MPI.OBJECT, next, 2);
        Status status = world.Recv(into, 1, 3, MPI.OBJECT, previous, MPI.ANY_TAG);
        send.Wait();
        notes.add(into[0], into[1], into[2], into[3].length, status.Get_count(MPI.OBJECT));
        Object[] mixed = {new Point(rank, 1), null, "text"};
        world.Sendrecv_replace(mixed, 0, 3, MPI.OBJECT, next, 3, previous, 3);
        notes.add(mixed).print("objects");
    }

    private void probes() {
        notes.add(world.Iprobe(MPI.ANY_SOURCE, 99));
        Request words = world.Isend("a b c d e".split(" "), 0, rank + 1, MPI.OBJECT, next, 4);
        String[] into = new String[world.Probe(MPI.ANY_SOURCE, 4).Get_count(MPI.OBJECT)];
        world.Recv(into, 0, into.length, MPI.OBJECT, previous, 4);
        words.Wait();
        Request pairs = world.Isend(numbers(6), 0, 3, MPI.INT2, next, 5);
        Status status = world.Recv(new int[6], 0, 50, MPI.INT2, previous, 5);
        pairs.Wait();
        notes.add(into, status.count, status.numEls, status.type.getCode())
                .add(status.Get_count(MPI.INT2), status.Get_elements(MPI.INT2))
                .print("probes");
    }

    private record Point(int x, int y) implements Serializable {}
}
