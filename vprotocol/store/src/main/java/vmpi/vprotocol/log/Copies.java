package vmpi.vprotocol.log;

import vmpi.pml.Gate;

/**
 * The copy of a rank's logs on another host. Whatever depends on the logs may be seen only once they are stable: a
 * message, an acknowledgement, a count that peers act on, an effect on a file, or output.
 */
public interface Copies {
    /** Those of a rank whose host is never replaced. */
    Copies NONE = new Copies() {};

    /** Returns once all that has been logged would survive this host. The caller is inside an MPI call. */
    default void stabilize() {}

    /** The same, for a thread that need not be inside an MPI call. It holds no lock that a call may want. */
    default void stabilizeFromOutside() {}

    /** As {@link #stabilize}, with the checkpoints. */
    default void stabilizeCheckpoints() {}

    /** From now on the logs change only inside this gate, apart from those of clocks and files. */
    default void guardWith(Gate gate) {}

    /** The clock log changes only under this monitor. */
    default void guardClocksWith(Object monitor) {}

    /** The file log and its slots change only under this monitor. */
    default void guardFilesWith(Object monitor) {}
}
