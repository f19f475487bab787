package programs;

import java.nio.DoubleBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;

/**
 * Heat diffusion on strips of a square plate, with persistent requests. It makes no choice, and its
 * output is the same for every rank count. Arguments: [side [steps]].
 */
public class Jacobi {
    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank(), size = world.getSize();
        int side = args.length > 0 ? Integer.parseInt(args[0]) : 1500;
        int steps = args.length > 1 ? Integer.parseInt(args[1]) : 600;
        int first = side * rank / size, rows = side * (rank + 1) / size - first;

        double[][] plate = new double[rows + 2][side], next = new double[rows + 2][side];
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j < side - 1; j++) plate[i][j] = ((first + i) * 31 + j * 17) % 101;
        }

        int up = rank == 0 ? MPI.PROC_NULL : rank - 1, down = rank == size - 1 ? MPI.PROC_NULL : rank + 1;
        DoubleBuffer toUp = MPI.newDoubleBuffer(side), toDown = MPI.newDoubleBuffer(side);
        DoubleBuffer fromUp = MPI.newDoubleBuffer(side), fromDown = MPI.newDoubleBuffer(side);
        Prequest[] halo = {
            world.recvInit(fromUp, side, MPI.DOUBLE, up, 1),
            world.recvInit(fromDown, side, MPI.DOUBLE, down, 2),
            world.sendInit(toDown, side, MPI.DOUBLE, down, 1),
            world.sendInit(toUp, side, MPI.DOUBLE, up, 2),
        };

        Transcript out = new Transcript(rank);
        for (int step = 1; step <= steps; step++) {
            toUp.put(0, plate[1]);
            toDown.put(0, plate[rows]);
            Prequest.startAll(halo);
            Request.waitAll(halo);
            fromUp.get(0, plate[0]);
            fromDown.get(0, plate[rows + 1]);

            double[] change = {0};
            for (int i = 1; i <= rows; i++) {
                change[0] = Math.max(change[0], relax(plate[i - 1], plate[i], plate[i + 1], next[i]));
            }
            double[][] old = plate;
            plate = next;
            next = old;
            world.allReduce(change, 1, MPI.DOUBLE, MPI.MAX);
            out.line("step " + step + " change " + Double.toHexString(change[0]));
        }

        long[] bits = {0};
        for (int i = 1; i <= rows; i++) {
            for (double cell : plate[i]) bits[0] += Double.doubleToLongBits(cell) >>> 24;
        }
        world.allReduce(bits, 1, MPI.LONG, MPI.SUM);
        out.line("plate " + Long.toHexString(bits[0]));
        for (Prequest request : halo) request.free();
        MPI.Finalize();
        out.ok();
    }

    private static double relax(double[] above, double[] row, double[] below, double[] result) {
        double change = 0;
        for (int j = 1; j < row.length - 1; j++) {
            result[j] = (above[j] + below[j] + row[j - 1] + row[j + 1]) / 4;
            change = Math.max(change, Math.abs(result[j] - row[j]));
        }
        return change;
    }
}
