package vmpi.vprotocol.remote;

/** What a connection to a host's daemon is for: its first byte. What follows is as {@link java.io.DataOutput} writes it. */
public final class Service {
    /** {@code mpirun}'s orders. */
    public static final int CONTROL = 0;
    /** Any number of questions for {@link vmpi.vprotocol.copy.LogQueryHandler}. */
    static final int READ = 1;
    /** A rank and its incarnation. Then the copy's description, and batches, each answered by an error message or "". */
    static final int KEEP_COPY = 2;
    /** A rank. The same for its own logs, which replace any that are there, in one batch. */
    static final int PUT = 3;
    /** A rank, whether to take the copy, which of the {@link LogParts}, and a description. The answer is one batch. */
    static final int GET = 4;
    /** A rank, its next incarnation and its agreed checkpoint. The copy is sealed and the original is made from it; the answer is its progress. */
    static final int ADOPT = 5;
    /** A rank, whose logs and copy are deleted. The answer is a byte. */
    static final int ERASE = 6;

    /** A rank, of which only the copy is deleted. The answer is a byte. */
    static final int ERASE_COPY = 7;
    /** A rank, which may be running. The answer is its progress. */
    static final int PROGRESS = 8;
    /** A {@link HostFilesCall}. */
    static final int FILES = 9;

    private Service() {}
}
