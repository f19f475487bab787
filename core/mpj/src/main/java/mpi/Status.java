package mpi;

import mpjbuf.Type;
import org.jspecify.annotations.Nullable;
import vmpi.handle.Constants;
import vmpi.mpj.ItemType;
import vmpi.mpj.Kind;
import vmpi.request.Outcome;

/** How a receive, a probe or another request has ended. */
public class Status {
    /** The sender's rank. */
    public int source;
    /** The message's tag. */
    public int tag;
    /** The request's place in the array of a call on several; otherwise {@link MPI#UNDEFINED}. */
    public int index = MPI.UNDEFINED;
    /** The number of items that were received. After a probe, which knows no datatype, the number of elements. */
    public int count;
    /** The number of elements in the message. */
    public int numEls;
    /** The length of the message. */
    public int countInBytes;
    /** The type of the elements in the message. */
    public @Nullable Type type;

    private long bytes;
    private boolean cancelled;

    /** A status of no message. */
    public Status() {}

    Status(Outcome outcome, ItemType items) {
        this.source = Numbers.out(outcome.source());
        this.tag = Numbers.out(outcome.tag());
        this.bytes = outcome.bytes();
        this.cancelled = outcome.isCancelled();
        this.countInBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
        if (items.kind() != Kind.NONE) {
            this.numEls = items.elementsIn(bytes);
            this.count = count(items);
            this.type = Type.of(items.kind());
        }
    }

    /** A probed message counts in the elements that it was sent as. */
    static Status ofProbe(Outcome found) {
        boolean isMessage = found.source() != Constants.PROC_NULL;
        return new Status(found, isMessage ? ItemType.of(Kind.ofContent(found.contentCode())) : ItemType.NULL);
    }

    /** The number of whole items in the message, or {@link MPI#UNDEFINED}. */
    public int Get_count(Datatype datatype) throws MPIException {
        return Calls.local(() -> count(Datatype.of(datatype)));
    }

    /** The number of elements in the message. */
    public int Get_elements(Datatype datatype) throws MPIException {
        return Datatype.of(datatype).elementsIn(bytes);
    }

    /** Whether the request was withdrawn. */
    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    /** Does nothing: the garbage collector frees a status. */
    public void free() {}

    private int count(ItemType items) {
        int elements = items.elementsIn(bytes);
        return items.size() == 0 ? 0 : elements % items.size() == 0 ? elements / items.size() : MPI.UNDEFINED;
    }
}
