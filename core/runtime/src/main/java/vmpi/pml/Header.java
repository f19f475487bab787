package vmpi.pml;

/** All about a message but its payload. Reusable. */
public class Header {
    public static final int DIGEST_BITS = 28;

    /** The other end: the destination at the sender, the source at the receiver. */
    public int peer;

    public int tag;
    public long context;

    /** Its place, from 0, on its channel: all that one process sends to another. */
    public long number;

    public long length;
    public boolean synchronous;

    /** Whether it is sent as {@link SendMode#REPEATED}. Only its sender knows. */
    public boolean repeated;

    /** What the payload is made of: see {@link vmpi.memory.Region#contentCode}. */
    public int contentCode;

    /**
     * Where the message lies in its sender's log. The sender's {@link HostObserver} sets it, and the receiver's gets
     * it.
     */
    public long locator;

    /** The low {@link #DIGEST_BITS} of a digest of this and all its sender's earlier messages. It is set and passed like the locator. */
    public int digest;

    /** In a {@link HostState}: whether its checkpoint holds the payload too, so that the sender need not keep it. */
    public boolean saved;

    public final Header set(Header other) {
        peer = other.peer;
        tag = other.tag;
        context = other.context;
        number = other.number;
        length = other.length;
        synchronous = other.synchronous;
        contentCode = other.contentCode;
        locator = other.locator;
        digest = other.digest;
        return this;
    }
}
