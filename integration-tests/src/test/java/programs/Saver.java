package programs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import vmpi.Checkpoint;

/**
 * Protects every kind of data, and saves at steps of each rank's own, with a message queued. The file {@code changed}
 * makes it protect an array of another size. An argument names a save that must be refused.
 */
public final class Saver {
    private static final int STEPS = 30;
    private static Random dice = new Random();

    private Saver() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm ring = MPI.COMM_WORLD.dup();
        int rank = ring.getRank();
        int size = ring.getSize();
        int[] step = {0};
        double[][] nested = new double[3][Hold.isThere("changed") ? 5 : 4];
        LongBuffer buffer = MPI.newLongBuffer(1);
        Ledger ledger = new Ledger(ring);
        Checkpoint.protect("step", step);
        Checkpoint.protect("nested", nested);
        Checkpoint.protect("buffer", buffer);
        Checkpoint.protect("dice", () -> dice, saved -> dice = saved);
        ledger.protect();
        ring.send(new long[] {0}, 1, MPI.LONG, (rank + 1) % size, 0);
        if (rank == 0) {
            System.out.println("set up");
        }
        if (Checkpoint.restore()) {
            mark("resumed-" + rank + "-at-" + step[0]);
        }
        if (args.length > 0) {
            saveWith(args[0], ring);
        }
        while (step[0] < STEPS) {
            nested[step[0] % 3][1] += dice.nextInt(100) + Math.random();
            long[] value = {Ledger.mix(buffer.get(0), Arrays.deepHashCode(nested) + System.nanoTime())};
            ring.send(value, 1, MPI.LONG, (rank + 1) % size, 0);
            ledger.sent((rank + 1) % size, value[0]);
            receive(ring, ledger, buffer, step[0] > 0);
            if (rank == 0) {
                System.out.println("step " + step[0]);
            }
            if (++step[0] % (4 + rank) == 0) {
                Checkpoint.save();
            }
        }
        receive(ring, ledger, buffer, true);
        ring.barrier();
        if (rank == 0) {
            System.out.println("all sent");
        }
        Hold.pass(Hold.MIDDLE);
        ledger.audit();
        MPI.Finalize();
    }

    private static void receive(Intracomm ring, Ledger ledger, LongBuffer buffer, boolean counts) throws MPIException {
        int source = ring.recv(buffer, 1, MPI.LONG, MPI.ANY_SOURCE, 0).getSource();
        if (counts) {
            ledger.received(source, buffer.get(0));
        }
    }

    private static void saveWith(String what, Intracomm ring) throws MPIException {
        Object alive = what.equals("request") ? ring.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 0, 9) : ring.dup();
        Checkpoint.save();
        System.out.println("saved with " + alive);
    }

    private static void mark(String name) {
        try {
            Files.writeString(Path.of(name), "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
