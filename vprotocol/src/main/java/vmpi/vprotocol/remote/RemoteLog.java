package vmpi.vprotocol.remote;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.net.Network;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.TailImage;

/** The ledger and journals of one peer on another host, as last seen. One thread at a time uses it. */
final class RemoteLog {
    private static final long SHORTEST_REST_NS = TimeUnit.MILLISECONDS.toNanos(2);

    /** Asks the daemon that has the peer's logs, until one answers. */
    interface Asker {
        void ask(Supplier<String> duty, Part<DataOutput> question, Part<DataInput> answer);
    }

    interface Part<S> {
        void run(S stream) throws IOException;
    }

    private final int peer;
    private final int self;
    private final Asker asker;
    private final Supplier<String> duty;
    private final long longestRestNs;
    private final UnsafeBuffer ledger;
    private final Map<String, TailImage> tails = new HashMap<>();
    private boolean exists;
    private long restNs;
    private long seenNs = System.nanoTime();

    RemoteLog(int peer, int self, Network network, Asker asker) {
        this.peer = peer;
        this.self = self;
        this.asker = asker;
        this.duty = () -> network.logServer(peer);
        this.longestRestNs = network.settings().get(Network.TIMEOUT).toNanos() / 8;
        this.ledger = new UnsafeBuffer(new byte[Ledger.bytesFor(self + 1)]);
    }

    /** While nothing that concerns this rank changes, it looks less and less often. */
    void refresh(boolean now) {
        if (now || System.nanoTime() - seenNs >= restNs) {
            asker.ask(duty, this::askForState, this::readState);
            seenNs = System.nanoTime();
        }
    }

    @Nullable
    AtomicBuffer peek(String name) {
        refresh(false);
        if (name.equals(Ledger.NAME)) {
            return exists ? ledger : null;
        }
        TailImage tail = tails.get(name);
        return tail == null ? null : tail.buffer();
    }

    /** As {@link BlockSource#read}. */
    int read(String journal, long position, MutableDirectBuffer into, int maxLength) {
        int[] length = new int[1];
        try {
            asker.ask(
                    duty,
                    out -> {
                        out.writeByte(Service.BYTES);
                        out.writeInt(peer);
                        out.writeByte(Service.SHARED.stream()
                                .map(Journal::fileName)
                                .toList()
                                .indexOf(journal));
                        out.writeLong(position);
                        out.writeLong(position + maxLength);
                    },
                    in -> {
                        length[0] = Math.min(in.readInt(), maxLength);
                        in.readFully(requireNonNull(into.byteArray()), into.wrapAdjustment(), length[0]);
                    });
            return length[0];
        } catch (DamagedLogException e) {
            // The reader looks whether they have just been trimmed away.
            refresh(true);
            throw e;
        }
    }

    private void askForState(DataOutput out) throws IOException {
        out.writeByte(Service.STATE);
        out.writeInt(peer);
        out.writeInt(self);
    }

    /** Nothing is taken over until all has arrived, so the journals always hold what the ledger counts. */
    private void readState(DataInput in) throws IOException {
        boolean changed = false;
        if (in.readBoolean()) {
            byte[] description = new byte[Ledger.DESCRIPTION_BYTES];
            in.readFully(description);
            for (Journal journal : Service.SHARED) {
                if (in.readBoolean()) {
                    tails.computeIfAbsent(journal.tailName(), name -> new TailImage())
                            .update(in);
                }
            }
            changed = Ledger.update(ledger, self, description);
            exists = true;
        }
        restNs = changed ? SHORTEST_REST_NS : Math.min(longestRestNs, restNs + restNs / 4 + SHORTEST_REST_NS);
    }
}
