package mpi;

/** The work of a program's own {@link Op}. */
public abstract class User_function {
    /** For subclasses. */
    public User_function() {}

    /**
     * Stores {@code invec op inoutvec} in {@code inoutvec}, for {@code count} items. Both are arrays of the datatype's
     * elements, and {@code invec} comes from the lower rank.
     */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
            throws MPIException;
}
