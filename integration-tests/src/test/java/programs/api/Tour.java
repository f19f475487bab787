package programs.api;

import static programs.api.Checks.fails;
import static programs.api.Checks.same;
import static programs.api.Checks.that;

import java.util.Arrays;
import mpi.MPI;
import mpi.MPIException;

/**
 * {@code Tour SECONDS CHAPTER...} goes through the chapters, at least once and for at least so long. Rank 0 prints the
 * name of each after its first round.
 */
public final class Tour {
    private Tour() {}

    public static void main(String[] args) throws MPIException {
        that(!MPI.isInitialized());
        same(args, MPI.Init(args));
        same(4, MPI.COMM_WORLD.getSize());
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        boolean[] again = {true};
        for (int round = 0; again[0]; round++) {
            for (String name : Arrays.asList(args).subList(1, args.length)) {
                chapter(name, MPI.COMM_WORLD.getRank()).run();
                MPI.COMM_WORLD.barrier();
                if (round == 0 && MPI.COMM_WORLD.getRank() == 0) {
                    System.out.println(name);
                }
            }
            again[0] = MPI.wtime() < Double.parseDouble(args[0]);
            MPI.COMM_WORLD.bcast(again, 1, MPI.BOOLEAN, 0);
        }
        MPI.Finalize();
        that(MPI.isFinalized());
        fails(MPI.ERR_OTHER, "after MPI.Finalize", MPI.COMM_WORLD::barrier);
    }

    private static Checks.Step chapter(String name, int rank) {
        return switch (name) {
            case "environment" -> new EnvironmentChapter();
            case "messages" -> new MessageChapter(rank);
            case "requests" -> new RequestChapter(rank);
            case "datatypes" -> new DatatypeChapter(rank);
            case "structs" -> new StructChapter(rank);
            case "operators" -> new OperatorChapter(rank);
            case "collectives" -> new CollectiveChapter(rank);
            case "communicators" -> new CommunicatorChapter(rank);
            case "intercommunicators" -> new IntercommChapter(rank);
            case "topologies" -> new TopologyChapter(rank);
            case "windows" -> new WindowChapter(rank);
            case "files" -> new FileChapter(rank);
            default -> throw new IllegalArgumentException(name);
        };
    }
}
