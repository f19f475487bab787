package vmpi.pml;

/** What a receive or a probe found. Reusable. */
public final class Envelope {
    private int peer;
    private int tag;
    private long length;
    private long number;
    private int contentCode;
    private boolean cancelled;

    public void set(int peer, int tag, long length) {
        this.peer = peer;
        this.tag = tag;
        this.length = length;
        this.cancelled = false;
    }

    public void set(int peer, int tag, long length, long number) {
        set(peer, tag, length);
        this.number = number;
    }

    public void set(Envelope other) {
        set(other.peer, other.tag, other.length);
        number = other.number;
        contentCode = other.contentCode;
        cancelled = other.cancelled;
    }

    public void set(Header message) {
        set(message.peer, message.tag, message.length, message.number);
        contentCode = message.contentCode;
    }

    public void setCancelled() {
        set(Pml.ANY_SOURCE, Pml.ANY_TAG, 0);
        cancelled = true;
    }

    /** For a send, which keeps its peer, tag and length since it may be started again. */
    public void setWithdrawn(boolean withdrawn) {
        cancelled = withdrawn;
    }

    public int peer() {
        return peer;
    }

    public int tag() {
        return tag;
    }

    /** The bytes that were sent. If that is more than the receive's region holds, the rest was cut off. */
    public long length() {
        return length;
    }

    /** The message's place on its channel. */
    public long number() {
        return number;
    }

    /** What a probed message is made of: see {@link vmpi.memory.Region#contentCode}. */
    public int contentCode() {
        return contentCode;
    }

    public boolean isCancelled() {
        return cancelled;
    }
}
