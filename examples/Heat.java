import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import vmpi.Checkpoint;

/**
 * A stencil with checkpoints: heat spreads from the top edge of a plate, of which each rank holds a strip. Every rank
 * saves at the same steps, so the checkpoints also agree with each other. Arguments: [side [steps [steps per save]]].
 */
public final class Heat {
    private Heat() {}

    public static void main(String[] args) throws MPIException {
        args = MPI.Init(args);
        int side = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
        int steps = args.length > 1 ? Integer.parseInt(args[1]) : 5000;
        int stepsPerSave = args.length > 2 ? Integer.parseInt(args[2]) : 500;
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        int up = rank == 0 ? MPI.PROC_NULL : rank - 1;
        int down = rank == size - 1 ? MPI.PROC_NULL : rank + 1;
        int rows = side * (rank + 1) / size - side * rank / size;

        double[][] strip = new double[rows + 2][side];
        Arrays.fill(strip[0], rank == 0 ? 100 : 0);
        int[] step = {0};

        Checkpoint.protect("strip", strip);
        Checkpoint.protect("step", step);
        Checkpoint.restore();

        while (step[0] < steps) {
            world.sendRecv(strip[1], side, MPI.DOUBLE, up, 0, strip[rows + 1], side, MPI.DOUBLE, down, 0);
            world.sendRecv(strip[rows], side, MPI.DOUBLE, down, 0, strip[0], side, MPI.DOUBLE, up, 0);
            double[] heat = {relax(strip)};
            if (++step[0] % 100 == 0) {
                world.allReduce(heat, 1, MPI.DOUBLE, MPI.SUM);
                if (rank == 0) {
                    System.out.println("step " + step[0] + ": heat " + heat[0]);
                }
            }
            if (step[0] % stepsPerSave == 0) {
                Checkpoint.save();
            }
        }
        MPI.Finalize();
    }

    /** One Gauss-Seidel sweep. Returns the heat in the strip. */
    private static double relax(double[][] strip) {
        double heat = 0;
        for (int i = 1; i < strip.length - 1; i++) {
            double[] row = strip[i];
            for (int j = 1; j < row.length - 1; j++) {
                row[j] = (strip[i - 1][j] + strip[i + 1][j] + row[j - 1] + row[j + 1]) / 4;
                heat += row[j];
            }
        }
        return heat;
    }
}
