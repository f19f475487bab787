package vmpi.vprotocol.checkpoint;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.DamagedLogException;

/** Reads the payloads of a checkpoint's {@linkplain Header#saved saved} messages, in any order, a frame at a time. */
public final class SavedPayloads implements AutoCloseable {
    private record Name(int peer, long number) {
        Name(Header message) {
            this(message.peer, message.number);
        }
    }

    private final Blob.Reader blob;
    private final Frames frames;
    private final Frames.Input in;
    private final Map<Name, Long> offsets = new HashMap<>();

    SavedPayloads(Blob.Reader blob, Frames frames, long sequence) {
        this.blob = blob;
        this.frames = frames;
        this.in = frames.read(blob, sequence);
        Snapshot snapshot = Snapshot.read(in);
        long offset = in.offset();
        for (Header message : snapshot.host().saved()) {
            offsets.put(new Name(message), offset);
            offset += message.length;
        }
    }

    public boolean has(Header message) {
        return offsets.containsKey(new Name(message));
    }

    /** If a part of the payload is damaged, this throws, and no longer {@link #has} the message. */
    public void copy(Header message, Checkpointer.Sink out) {
        Name name = new Name(message);
        try {
            in.seek(requireNonNull(offsets.get(name)));
            in.copy(message.length, out);
        } catch (DamagedLogException e) {
            offsets.remove(name);
            throw e;
        }
    }

    @Override
    public void close() {
        offsets.clear();
        frames.free();
        blob.close();
    }
}
