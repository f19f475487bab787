package vmpi.comm;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import vmpi.datatype.Packing;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.request.Engine;

/**
 * Buffered sends, which are made from copies. The attached array only limits how much may be under way. Testing which
 * sends are complete would depend on timing and have to be logged. So when the room is used up, a send waits for the
 * oldest one, as MPI's model implementation would.
 */
public final class BufferedSends {
    /** The PML buffers messages up to this size itself, so they need no room here. */
    private static final long SMALL_BYTES = 4096;

    private static final int DETACHED = -1;

    private final Engine engine;
    private final SendCopies copies;
    private final ArrayDeque<Sending> underWay = new ArrayDeque<>();
    private final Envelope ignored = new Envelope();
    private byte @Nullable [] attached;
    private long usedBytes;

    private record Sending(PmlRequest request, Region copy) {}

    BufferedSends(Engine engine, SendCopies copies) {
        this.copies = copies;
        this.engine = engine;
    }

    public void attach(byte[] buffer) {
        if (attached != null) {
            throw ErrorClass.BUFFER.error("a buffer of " + attached.length + " bytes is attached already");
        }
        attached = Arguments.present(buffer, "the buffer");
    }

    /** Waits for the sends that are under way, and returns the attached array, if there is one. */
    public byte @Nullable [] detach() {
        drain();
        byte[] buffer = attached;
        attached = null;
        return buffer;
    }

    void send(Region data, int peer, int tag, long context) {
        long bytes = data.length();
        long room = attached == null ? 0 : attached.length;
        if (bytes > SMALL_BYTES && bytes > room) {
            throw ErrorClass.BUFFER.error("a buffered send of " + bytes + " bytes does not fit the " + room
                    + " that are attached; call MPI.attachBuffer");
        }
        Pml pml = engine.pml();
        if (bytes > SMALL_BYTES) {
            Region copy = copies.of(data);
            while (usedBytes + bytes > room) {
                awaitOldest();
            }
            underWay.add(new Sending(pml.isend(copy, peer, tag, context, SendMode.STANDARD), copy));
            usedBytes += bytes;
        } else if (!pml.sendAtOnce(data, peer, tag, context)) {
            pml.free(pml.isend(Packing.copyOf(data), peer, tag, context, SendMode.STANDARD));
        }
    }

    void drain() {
        while (!underWay.isEmpty()) {
            awaitOldest();
        }
    }

    void save(DataOutput out) throws IOException {
        out.writeInt(attached == null ? DETACHED : attached.length);
    }

    void restore(DataInput in) throws IOException {
        int length = in.readInt();
        if (attached == null || attached.length != length) {
            attached = length == DETACHED ? null : new byte[length];
        }
    }

    private void awaitOldest() {
        Sending oldest = underWay.remove();
        usedBytes -= oldest.copy.length();
        engine.finish(oldest.request, ignored);
        copies.giveBack(oldest.copy);
    }

    /**
     * Stops tracking the sends under way, so that this rank has the same state as one that is restored from this point.
     */
    void forget() {
        while (!underWay.isEmpty()) {
            engine.pml().free(underWay.remove().request);
        }
        usedBytes = 0;
    }
}
