package mpi;

/** An object that holds resources until it is freed. */
public interface Freeable {
    /** Frees the object. Calls that are under way with it complete as usual. */
    void free() throws MPIException;
}
