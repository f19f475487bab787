package vmpi.vprotocol.replay;

import vmpi.vprotocol.checkpoint.Snapshot;

/** What a protocol keeps beside payloads and events, in the clock log, as far as checkpoints are concerned. */
public interface SideLog {
    /** That of a protocol which keeps nothing. */
    SideLog NONE = new SideLog() {};

    /** Ends the set-up, and returns the position before which lies all that a replay of it needs. */
    default long endSetUp() {
        return 0;
    }

    /** The length of the log. */
    default long end() {
        return 0;
    }

    /** Makes the log durable, and returns the current state. */
    default Snapshot.Side save() {
        return new Snapshot.Side(0, 0, new byte[0]);
    }

    default void restore(Snapshot.Side saved) {}

    /** As {@link vmpi.vprotocol.store.JournalWriter#trim}. */
    default void trim(long start, long to) {}
}
