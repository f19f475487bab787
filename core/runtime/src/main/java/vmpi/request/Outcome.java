package vmpi.request;

import vmpi.datatype.TypeMap;
import vmpi.handle.Constants;

/** MPI's status: how a receive, a probe or another request ended. Reusable. */
public final class Outcome {
    private int source = Constants.ANY_SOURCE;
    private int tag = Constants.ANY_TAG;
    private long bytes;
    private int contentCode;
    private boolean cancelled;

    /** The number of whole items in a message, or {@code UNDEFINED}. */
    public static int count(long bytes, TypeMap type) {
        long size = type.defined().size();
        if (size == 0) {
            return 0;
        }
        return bytes % size != 0 || bytes / size > Integer.MAX_VALUE ? Constants.UNDEFINED : (int) (bytes / size);
    }

    public Outcome set(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
        this.cancelled = false;
        return this;
    }

    public Outcome setContentCode(int code) {
        contentCode = code;
        return this;
    }

    public Outcome setEmpty() {
        return set(Constants.ANY_SOURCE, Constants.ANY_TAG, 0);
    }

    public Outcome setNoProcess() {
        return set(Constants.PROC_NULL, Constants.ANY_TAG, 0);
    }

    public void setCancelled() {
        setEmpty().cancelled = true;
    }

    public int source() {
        return source;
    }

    public int tag() {
        return tag;
    }

    public long bytes() {
        return bytes;
    }

    /** What a probed message is made of: see {@link vmpi.memory.Region#contentCode}. */
    public int contentCode() {
        return contentCode;
    }

    public boolean isCancelled() {
        return cancelled;
    }
}
