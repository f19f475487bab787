package vmpi.vprotocol.log;

import vmpi.pml.Gate;
import vmpi.pml.Host;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.PackedHead;

/**
 * The copy of a rank's logs on another host. It has all but the payload log, which a replay can make again. Whatever depends
 * on the rest may be seen only once that is stable: a message, an acknowledgement, a count that peers act on, an effect on a
 * file, or output.
 */
public interface Copies {
    /** Those of a rank in a job on one host. */
    Copies NONE = new Copies() {};

    /** Returns once all that has been logged would survive this host. The caller is inside an MPI call. */
    default void stabilize() {}

    /** The same, for a thread that need not be inside an MPI call. It holds no lock that a call may want. */
    default void stabilizeFromOutside() {}

    /** As {@link #stabilize}, with the checkpoints, and the payload log from this position on. */
    default void stabilizeCheckpoints(long payloadsFrom) {}

    /** Something has just been logged that a replay could not work out, such as a reading or what a file held. Any thread may call it. */
    default void onOutcome() {}

    /** The same for an event with no body, at this position. It is enough that this rides with each message that follows. */
    default void onChoice(PackedHead event, long position) {}

    /** The same for a call that may have found nothing. */
    default void onMiss() {}

    /** A message to this peer has been logged, and is about to leave. It waits only if the copy lacks something that cannot ride. */
    default void beforeSend(int peer) {}

    /** Sends what rides with that message. */
    default void sendRider(int peer, Host host) {}

    /** What was on its way to this peer may be lost. */
    default void onReset(int peer) {}

    /** Stores a part of a peer's {@link Run}, before any message that depends on it is taken. It may throw {@link DiskFullException}. */
    default void hold(int peer, long run, int offset, byte[] bytes, int length) {}

    /** From now on the logs change only inside this gate, apart from those of clocks and files. */
    default void guardWith(Gate gate) {}

    /** The clock log changes only under this monitor. */
    default void guardClocksWith(Object monitor) {}

    /** The file log and its slots change only under this monitor. */
    default void guardFilesWith(Object monitor) {}
}
