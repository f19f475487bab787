package mpi;

/** What an error leads to: {@link MPI#ERRORS_RETURN} or {@link MPI#ERRORS_ARE_FATAL}. */
public class Errhandler {
    Errhandler() {}
}
