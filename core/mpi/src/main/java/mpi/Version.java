package mpi;

/** A version of the MPI standard. */
public final class Version {
    Version() {}

    /** The major number. */
    public int getVersion() {
        return MPI.VERSION;
    }

    /** The minor number. */
    public int getSubVersion() {
        return MPI.SUBVERSION;
    }
}
