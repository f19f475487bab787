package vmpi.vprotocol.log;

import vmpi.pml.Gate;

/**
 * The copy of a rank's logs on another host. It has all but the payload log, which a replay can make again. Whatever depends
 * on the rest may be seen only once that is stable: a message, an acknowledgement, a count that peers act on, an effect on a
 * file, or output.
 */
public interface Copies {
    /** Those of a rank whose host is never replaced. */
    Copies NONE = new Copies() {};

    /** Returns once all that has been logged would survive this host. The caller is inside an MPI call. */
    default void stabilize() {}

    /** The same, for a thread that need not be inside an MPI call. It holds no lock that a call may want. */
    default void stabilizeFromOutside() {}

    /** As {@link #stabilize}, with the checkpoints, and the payload log from this position on. */
    default void stabilizeCheckpoints(long payloadsFrom) {}

    /** Something has just been logged that a replay could not work out: a choice, a reading, or what a file held. Any thread may call it. */
    default void onOutcome() {}

    /** A message has been logged, and is about to leave. It waits only if there has been an outcome since the last copy. */
    default void beforeSend() {}

    /** From now on the logs change only inside this gate, apart from those of clocks and files. */
    default void guardWith(Gate gate) {}

    /** The clock log changes only under this monitor. */
    default void guardClocksWith(Object monitor) {}

    /** The file log and its slots change only under this monitor. */
    default void guardFilesWith(Object monitor) {}
}
