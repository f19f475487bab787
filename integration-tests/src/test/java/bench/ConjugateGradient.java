package bench;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Solves Poisson's equation on strips of a square grid. Arguments: the side, and the number of iterations. */
public final class ConjugateGradient {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final int side;
    private final int rows;

    private ConjugateGradient(int side) throws MPIException {
        this.side = side;
        this.rows = side * (rank + 1) / size - side * rank / size;
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        new ConjugateGradient(Integer.parseInt(args[0])).solve(Integer.parseInt(args[1]));
        MPI.Finalize();
    }

    private void solve(int iterations) throws MPIException {
        double[][] solution = field();
        double[][] residual = field();
        double[][] direction = field();
        double[][] product = field();
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j <= side; j++) residual[i][j] = direction[i][j] = (i * 31 + j * 17) % 101;
        }
        double norm = dot(residual, residual);
        for (int iteration = 0; iteration < iterations; iteration++) {
            applyLaplacian(direction, product);
            double step = norm / dot(direction, product);
            combine(solution, 1, direction, step);
            combine(residual, 1, product, -step);
            double before = norm;
            norm = dot(residual, residual);
            combine(direction, norm / before, residual, 1);
        }
        if (rank == 0) System.out.println("residual " + Math.sqrt(norm));
    }

    private double[][] field() {
        return new double[rows + 2][side + 2];
    }

    private void applyLaplacian(double[][] in, double[][] out) throws MPIException {
        int up = rank == 0 ? MPI.PROC_NULL : rank - 1;
        int down = rank == size - 1 ? MPI.PROC_NULL : rank + 1;
        world.sendRecv(in[1], side + 2, MPI.DOUBLE, up, 0, in[rows + 1], side + 2, MPI.DOUBLE, down, 0);
        world.sendRecv(in[rows], side + 2, MPI.DOUBLE, down, 1, in[0], side + 2, MPI.DOUBLE, up, 1);
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j <= side; j++) {
                out[i][j] = 4 * in[i][j] - in[i - 1][j] - in[i + 1][j] - in[i][j - 1] - in[i][j + 1];
            }
        }
    }

    private void combine(double[][] target, double keep, double[][] other, double add) {
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j <= side; j++) target[i][j] = keep * target[i][j] + add * other[i][j];
        }
    }

    private double dot(double[][] one, double[][] other) throws MPIException {
        double sum = 0;
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j <= side; j++) sum += one[i][j] * other[i][j];
        }
        double[] total = {sum};
        world.allReduce(total, 1, MPI.DOUBLE, MPI.SUM);
        return total[0];
    }
}
