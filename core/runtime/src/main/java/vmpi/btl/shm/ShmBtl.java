package vmpi.btl.shm;

import java.nio.file.Path;
import java.util.Arrays;
import org.agrona.collections.ArrayUtil;
import vmpi.btl.Btl;
import vmpi.btl.BtlComponent.Context;
import vmpi.btl.Fragment;
import vmpi.btl.Lane;
import vmpi.btl.shm.Inbox.RingName;

/** Makes rings to the peers that this rank sends to, and picks up the rings that peers have made to it. */
final class ShmBtl implements Btl {
    /**
     * The most memory that one ring, and all of a rank's rings, may use to delay the reuse of chunks. See
     * {@link RingWriter}.
     */
    private static final int RESTING_BYTES = 2 << 20;

    private static final int ALL_RESTING_BYTES = 8 << 20;

    private final Path folder;
    private final Context context;
    private final Inbox inbox;
    private final Doorbell bell;
    private RingPair[] pairs = {};
    private RingReader[] readers = new RingReader[0];

    ShmBtl(Path folder, Context context) {
        this.folder = folder;
        this.context = context;
        this.inbox = new Inbox(folder, context.self());
        this.bell = new Doorbell(folder, context.self());
    }

    @Override
    public boolean reaches(int peer) {
        return peer != context.self() && context.directory().isLocal(peer);
    }

    @Override
    public boolean send(int peer, Fragment fragment) {
        RingWriter writer = pair(peer).writer;
        return (writer == null ? connect(peer) : writer).write(fragment);
    }

    @Override
    public int poll(Receiver receiver) {
        if (bell.hasRung()) {
            pickUpRings();
        }
        int fragments = 0;
        for (RingReader reader : readers) {
            if (reader.read(receiver)) {
                fragments++;
            }
        }
        return fragments;
    }

    @Override
    public Lane lane(int peer) {
        return pair(peer);
    }

    @Override
    public void reset(int peer, int incarnation) {
        RingPair pair = pair(peer);
        readers = Arrays.stream(readers).filter(reader -> reader.peer() != peer).toArray(RingReader[]::new);
        pair.close();
        pair.incarnation = incarnation;
        bell.forget();
    }

    @Override
    public void close() {
        readers = new RingReader[0];
        for (RingPair pair : pairs) {
            pair.close();
        }
        bell.close();
    }

    private RingWriter connect(int peer) {
        Inbox theirs = new Inbox(folder, peer);
        RingName name = new RingName(context.self(), context.incarnation(), pair(peer).incarnation);
        int chunkBytes = RingLayout.chunkBytes(context.pool().sizes());
        RingWriter writer = new RingWriter(theirs.unfinished(name), chunkBytes, context.backlogBytes(), restingBytes());
        theirs.publish(name);
        Doorbell.ring(folder, peer);
        pair(peer).writer = writer;
        return writer;
    }

    private int restingBytes() {
        int peers = 0;
        for (int peer = 0; peer < context.directory().size(); peer++) {
            peers += reaches(peer) ? 1 : 0;
        }
        return Math.min(RESTING_BYTES, ALL_RESTING_BYTES / Math.max(1, peers));
    }

    /** A ring from an incarnation that {@code mpirun} has not announced yet stays in the inbox until then. */
    private void pickUpRings() {
        for (RingName name : inbox.waiting()) {
            RingPair pair = pair(name.sender());
            int known = pair.incarnation;
            if (name.receiverIncarnation() < context.incarnation() || name.senderIncarnation() < known) {
                inbox.remove(name);
            } else if (name.senderIncarnation() == known) {
                pair.reader = new RingReader(
                        name.sender(), inbox.path(name), context.pool().user());
                readers = ArrayUtil.add(readers, pair.reader);
                inbox.remove(name);
            }
        }
    }

    private RingPair pair(int peer) {
        while (peer >= pairs.length) {
            pairs = ArrayUtil.add(pairs, new RingPair());
        }
        return pairs[peer];
    }
}
