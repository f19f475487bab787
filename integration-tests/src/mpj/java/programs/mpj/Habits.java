package programs.mpj;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Status;
import mpjbuf.Type;

/**
 * What programs for MPJ Express count on, on two ranks. It starts and ends MPI for as many rounds as its argument says, and
 * then rank 1 leaves without {@code Finalize}. With no rounds, rank 0 waits for a message that never comes.
 */
public final class Habits {
    private static final int LIMIT_BYTES = 128 << 10;
    private static final int LONG_INTS = 1 << 20;

    private final Intracomm world = MPI.COMM_WORLD;
    private final int other = 1 - world.Rank();

    private Habits() {}

    public static void main(String[] args) {
        int rounds = Integer.parseInt(args[args.length - 1]);
        for (int round = 0; round < rounds; round++) {
            MPI.Init(args);
            new Habits().play(round);
            MPI.Finalize();
            same(false, MPI.Initialized());
        }
        MPI.Init(args);
        new Habits().leave(rounds == 0);
    }

    private void play(int round) {
        same(null, world.Iprobe(other, 9));
        bothSendFirst(round);
        cancel();
        stepBack();
        world.Barrier();
        world.Send(new int[1], 0, 1, MPI.INT, other, 9);
    }

    private void bothSendFirst(int round) {
        double[] doubles = new double[LIMIT_BYTES / Double.BYTES];
        Arrays.fill(doubles, round);
        // Each takes 10 bytes in a stream of objects.
        Object[] objects = IntStream.range(0, 13_000).boxed().toArray();
        world.Send(doubles, 0, doubles.length, MPI.DOUBLE, other, 1);
        world.Send(objects, 0, objects.length, MPI.OBJECT, other, 2);
        world.Send(new byte[5], 0, 5, MPI.BYTE, other, 3);
        for (int look = 0; look < 2; look++) {
            probe(3, 5, Type.BYTE);
            probe(2, objects.length, Type.OBJECT);
            probe(1, doubles.length, Type.DOUBLE);
        }

        double[] gotDoubles = new double[doubles.length];
        Object[] gotObjects = new Object[objects.length];
        world.Recv(new byte[5], 0, 5, MPI.BYTE, other, 3);
        world.Recv(gotObjects, 0, objects.length, MPI.OBJECT, other, 2);
        world.Recv(gotDoubles, 0, doubles.length, MPI.DOUBLE, other, 1);
        same(true, Arrays.equals(doubles, gotDoubles) && Arrays.equals(objects, gotObjects));
    }

    private void probe(int tag, int count, Type type) {
        Status found = world.Probe(other, tag);
        same(List.of(count, count, type), List.of(found.count, found.numEls, found.type));
    }

    private void cancel() {
        Request[] sends = {
            world.Isend(new byte[LIMIT_BYTES + 1], 0, LIMIT_BYTES + 1, MPI.BYTE, other, 4),
            world.Issend(new byte[1], 0, 1, MPI.BYTE, other, 4)
        };
        for (Request send : sends) {
            send.Cancel();
            same(true, send.Wait().Test_cancelled());
        }
        world.Barrier();
        same(null, world.Iprobe(other, 4));
    }

    private void stepBack() {
        int[] got = new int[3];
        Datatype reversed = Datatype.Vector(3, 1, -1, MPI.INT);
        world.Sendrecv(new int[] {1, 2, 3}, 2, 1, reversed, other, 5, got, 0, 3, MPI.INT, other, 5);
        same("[3, 2, 1]", Arrays.toString(got));
    }

    private void leave(boolean waitsInVain) {
        int[] data = new int[LONG_INTS];
        if (other == 0) {
            Arrays.fill(data, 21);
            world.Isend(data, 0, data.length, MPI.INT, other, 6);
            world.Isend(data, 0, data.length, MPI.INT, other, 7);
            return;
        }
        world.Recv(data, 0, data.length, MPI.INT, other, waitsInVain ? 8 : 6);
        System.out.println("result " + (data[0] + data[data.length - 1]));
    }

    private static void same(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError(actual + " in place of " + expected);
        }
    }
}
