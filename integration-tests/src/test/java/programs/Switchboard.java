package programs;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Rank 1 answers whoever asks first, with a number that depends on that order, and prints nothing. The others ask 100 times. */
public final class Switchboard {
    private static final int QUESTIONS = 100;

    private Switchboard() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        long[] answer = {0};
        if (world.getRank() == 1) {
            for (int left = QUESTIONS * (world.getSize() - 1); left > 0; left--) {
                int asker =
                        world.recv(new long[1], 1, MPI.LONG, MPI.ANY_SOURCE, 0).getSource();
                answer[0] = 31 * answer[0] + asker + 1;
                world.send(answer, 1, MPI.LONG, asker, 0);
            }
        } else {
            for (int question = 0; question < QUESTIONS; question++) {
                world.send(answer, 1, MPI.LONG, 1, 0);
                world.recv(answer, 1, MPI.LONG, 1, 0);
                if (question == QUESTIONS / 2) {
                    System.out.println("rank " + world.getRank() + " is half way");
                    Hold.pass(Hold.MIDDLE);
                }
            }
        }
        MPI.Finalize();
    }
}
