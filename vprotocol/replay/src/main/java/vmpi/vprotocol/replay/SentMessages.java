package vmpi.vprotocol.replay;

import vmpi.memory.Region;
import vmpi.pml.Header;
import vmpi.vprotocol.store.JournalWriter;

/** The log of the messages that this rank sends. A protocol provides it. The caller holds the gate. */
public interface SentMessages {
    /** Comes before the first call. */
    default void start() {}

    /** The replay is over. */
    default void onLive() {}

    /** Whether peers have got messages that the log lacks, since it was lost with its host, and that have yet to be sent again. */
    default boolean isOwing() {
        return false;
    }

    /** Whether other ranks have lost their payload logs too. */
    default boolean mayGetDemand() {
        return false;
    }

    /** The replay has caught up. Waits for the ranks that were lost with this one, and returns whether it {@link #isOwing} again. */
    default boolean awaitDemand() {
        return false;
    }

    /** Comes before a live send of this length. It may wait for receivers to release older messages. */
    void makeRoomFor(long length);

    /** Logs a message before any of it leaves, and sets its locator. */
    void append(Header message, Region payload);

    /** Checks a replayed send against the next logged one, and moves past that. A difference is a divergence. */
    void check(Header message, Region payload);

    /** The position at which the log ends. Trimming does not change it. */
    long end();

    /** Whether an earlier process has sent a message that this one has not sent yet. */
    default boolean isAhead() {
        return position() < end() || isOwing();
    }

    /** Names the next such message. */
    String describeNext();

    /** The position in the log after the last message that this process has sent. */
    long position();

    /** A digest of all messages up to {@link #position}. */
    int digest();

    /** Continues from a checkpoint that holds this position and digest. */
    void jumpTo(long position, int digest);

    /** As {@link JournalWriter#makeDurable}. It comes before a checkpoint is written. */
    void makeDurable();

    /** A position before which every message has been seen by its receiver. */
    default long firstUnseen() {
        return 0;
    }

    /** As {@link JournalWriter#makeDurableFrom}. */
    default void makeDurableFrom(long position) {
        makeDurable();
    }

    /** Removes the messages that their receivers' checkpoints cover. */
    void trim();

    /** Does, while the rank waits anyway, what a send would soon have to. Returns whether there was such work. */
    boolean useIdleTime();
}
