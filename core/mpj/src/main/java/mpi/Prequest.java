package mpi;

import java.util.function.Consumer;

/** A send or a receive that can be started again and again. */
public class Prequest extends Request {
    private final Consumer<Request> starter;

    Prequest(Consumer<Request> starter) {
        this.starter = starter;
    }

    /** Starts the request. A receive must not be active; an earlier send goes on unwatched. */
    public void Start() throws MPIException {
        starter.accept(this);
    }

    /** Starts each of the requests, in order. */
    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.Start();
        }
    }
}
