package vmpi.mca;

/** MPI's levels of thread support, weakest first. */
public enum ThreadLevel {
    SINGLE,
    FUNNELED,
    SERIALIZED,
    MULTIPLE
}
