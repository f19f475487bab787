package programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Scanner;
import mpi.MPI;
import mpi.MPIException;

/** Rank 0 prompts for numbers, and every rank adds each to a sum, until one is 0. */
public final class Adder {
    private Adder() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        boolean talks = MPI.COMM_WORLD.getRank() == 0;
        Scanner input = new Scanner(System.in, UTF_8);
        int[] number = {1};
        for (int sum = 0; number[0] != 0; ) {
            if (talks) {
                System.out.print("number? ");
                number[0] = input.nextInt();
            }
            MPI.COMM_WORLD.bcast(number, 1, MPI.INT, 0);
            MPI.COMM_WORLD.allReduce(number, 1, MPI.INT, MPI.SUM);
            sum += number[0];
            if (talks) {
                System.out.println("sum " + sum);
            }
        }
        MPI.Finalize();
    }
}
