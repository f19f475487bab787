package programs;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;

/** Prints what a rank has been given. */
public final class Surroundings {
    private Surroundings() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        String variables = Stream.of("RANK", "SIZE", "LOCAL_RANK", "LOCAL_SIZE")
                .map(name -> System.getenv("OMPI_COMM_WORLD_" + name))
                .collect(Collectors.joining(","));
        System.out.println(MPI.COMM_WORLD.getRank() + "/" + MPI.COMM_WORLD.getSize() + " " + variables + " "
                + System.getenv("GIVEN") + " " + Path.of("").toAbsolutePath().getFileName() + " " + List.of(args));
        MPI.Finalize();
    }
}
