package vmpi.vprotocol.remote;

import java.util.List;
import vmpi.vprotocol.log.Journal;

/** What a connection to a host's daemon is for: its first byte. What follows is as {@link java.io.DataOutput} writes it. */
public final class Service {
    /** {@code mpirun}'s orders. */
    public static final int CONTROL = 0;
    /** Any number of {@link #STATE} and {@link #BYTES} questions. */
    static final int READ = 1;
    /** A rank and its incarnation. Then the copy's description, and batches, each answered by a complaint or "". */
    static final int KEEP_COPY = 2;
    /** A rank. The same for its own logs, which replace any that are there, in one batch. */
    static final int PUT = 3;
    /** A rank, whether to take the copy, and a description. One batch answers. */
    static final int GET = 4;
    /** A rank and its next incarnation. The copy is sealed and becomes the original; its standing answers. */
    static final int ADOPT = 5;
    /** A rank, whose logs and copy are deleted. A byte answers. */
    static final int ERASE = 6;

    /** A rank and the asking peer. A complaint or "", and what the ledger and the journals hold for that peer. */
    static final int STATE = 0;
    /** A rank, a journal, and two positions. A complaint or "", a length, and the first of the bytes between them. */
    static final int BYTES = 1;

    /** The journals that peers read. */
    static final List<Journal> SHARED = List.of(Journal.PAYLOADS, Journal.EVENTS);

    private Service() {}
}
