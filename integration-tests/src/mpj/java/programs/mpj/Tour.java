package programs.mpj;

import java.util.List;
import mpi.MPI;

/** Prints the same under MPJ Express and under vmpi. */
public final class Tour {
    private Tour() {}

    public static void main(String[] args) throws Exception {
        boolean early = MPI.Initialized();
        String[] own = MPI.Init(args);
        double start = MPI.Wtime();
        new Notes()
                .add(args.length, args[0], args[1], own, early, MPI.Initialized(), MPI.isMainThread())
                .add(Math.abs(start - System.currentTimeMillis() / 1e3) < 600, MPI.Wtime() >= start)
                .print("start");
        for (Chapter chapter : List.of(
                new PointToPoint(),
                new Requests(),
                new Types(),
                new Packing(),
                new Collectives(),
                new Reductions(),
                new Communicators(),
                new Topologies())) {
            chapter.run();
        }
        MPI.Finalize();
        if (MPI.COMM_WORLD.Rank() == 0) {
            System.out.println("end: " + MPI.COMM_WORLD.Size() + " " + (MPI.Wtime() >= start));
        }
    }
}
