package bench;

import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Transforms the rows of a square matrix and transposes it, again and again, as a two-dimensional FFT does. The transform is
 * Walsh and Hadamard's. Arguments: the side, a power of two, and the number of steps. Rows that do not divide are left out.
 */
public final class Transpose {
    private Transpose() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int size = world.getSize();
        int side = Integer.parseInt(args[0]);
        int rows = side / size;
        double[][] matrix = new double[rows][side];
        for (double[] row : matrix) Arrays.setAll(row, column -> column % 17);
        double[] out = new double[size * rows * rows];
        double[] in = new double[out.length];
        for (int step = Integer.parseInt(args[1]); step > 0; step--) {
            for (double[] row : matrix) transform(row);
            for (int peer = 0; peer < size; peer++) pack(matrix, peer, out);
            world.allToAll(out, rows * rows, MPI.DOUBLE, in, rows * rows, MPI.DOUBLE);
            for (int piece = 0; piece < size * rows; piece++) {
                System.arraycopy(in, piece * rows, matrix[piece % rows], piece / rows * rows, rows);
            }
        }
        if (world.getRank() == 0) System.out.println("corner " + matrix[0][0]);
        MPI.Finalize();
    }

    private static void transform(double[] row) {
        double scale = Math.sqrt(0.5);
        for (int half = 1; half < row.length; half *= 2) {
            for (int start = 0; start < row.length; start += 2 * half) {
                for (int i = start; i < start + half; i++) {
                    double low = row[i];
                    row[i] = scale * (low + row[i + half]);
                    row[i + half] = scale * (low - row[i + half]);
                }
            }
        }
    }

    private static void pack(double[][] matrix, int peer, double[] out) {
        int rows = matrix.length;
        for (int column = peer * rows; column < (peer + 1) * rows; column++) {
            for (int i = 0; i < rows; i++) out[column * rows + i] = matrix[i][column];
        }
    }
}
