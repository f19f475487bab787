import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Bodies under gravity. Each rank moves its own, and passes them round a ring to the others. Rank 0 writes each step's
 * energy to {@code orbits.csv}. It is an ordinary MPI program, which knows nothing of logs or recovery. Arguments: [steps].
 */
public final class Orbits {
    private static final int BODIES = 400;
    private static final int AXES = 3;
    private static final double DT = 1e-4;
    private static final double SOFTENING = 0.01;

    private Orbits() {}

    public static void main(String[] args) throws MPIException, IOException {
        args = MPI.Init(args);
        int steps = args.length > 0 ? Integer.parseInt(args[0]) : 400;
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();

        double[] places = new Random(rank).doubles(BODIES * AXES, -1, 1).toArray();
        double[] speeds = new double[places.length];
        Writer table = rank == 0 ? Files.newBufferedWriter(Path.of("orbits.csv")) : Writer.nullWriter();
        for (int step = 1; step <= steps; step++) {
            double[] guests = places.clone();
            for (int hop = 0; hop < size; hop++) {
                accelerate(places, guests, speeds);
                world.sendRecvReplace(
                        guests, guests.length, MPI.DOUBLE, (rank + 1) % size, 0, (rank + size - 1) % size, 0);
            }
            double[] energy = {0};
            for (int i = 0; i < places.length; i++) {
                places[i] += DT * speeds[i];
                energy[0] += speeds[i] * speeds[i] / 2;
            }
            world.allReduce(energy, 1, MPI.DOUBLE, MPI.SUM);
            table.write(step + "," + energy[0] + "\n");
            if (rank == 0 && step % 50 == 0) {
                System.out.println("step " + step + ": kinetic energy " + energy[0]);
            }
        }
        table.close();
        MPI.Finalize();
    }

    private static void accelerate(double[] places, double[] guests, double[] speeds) {
        for (int i = 0; i < places.length; i += AXES) {
            for (int j = 0; j < guests.length; j += AXES) {
                double x = guests[j] - places[i];
                double y = guests[j + 1] - places[i + 1];
                double z = guests[j + 2] - places[i + 2];
                double square = x * x + y * y + z * z + SOFTENING;
                double pull = DT / (square * Math.sqrt(square));
                speeds[i] += x * pull;
                speeds[i + 1] += y * pull;
                speeds[i + 2] += z * pull;
            }
        }
    }
}
