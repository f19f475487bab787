package vmpi.btl.shm;

import java.nio.file.Path;
import java.util.Arrays;
import org.agrona.BitUtil;
import org.agrona.collections.ArrayUtil;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Btl;
import vmpi.btl.BtlComponent.Context;
import vmpi.btl.Fragment;
import vmpi.btl.Lane;
import vmpi.name.SharedFileNames;

/** Makes rings to the peers that this rank sends to, and picks up the rings that peers have made to it. */
final class ShmBtl implements Btl {
    /** The address space of an arena, which every reader maps. */
    private static final int USUAL_ARENA_BYTES = 32 << 20;

    private static final int SMALLEST_ARENA_BYTES = 8 << 20;
    private static final int MOST_ARENA_BYTES = 768 << 20;

    private final Path folder;
    private final Context context;
    private final SharedFile file;
    private final Inbox inbox;
    private final int arenaBytes;
    private @Nullable Arena arena;
    private RingPair[] pairs = {};
    private RingReader[] readers = new RingReader[0];

    /** The file has two arenas. A script's next JVM takes the other, since peers may still be reading what the last one sent. */
    ShmBtl(Path folder, Context context) {
        this.folder = folder;
        this.context = context;
        long wanted = USUAL_ARENA_BYTES + 2 * Math.min(context.backlogBytes(), MOST_ARENA_BYTES);
        Path own = fileOf(context.self(), context.incarnation());
        long bytes = Math.min(wanted, MOST_ARENA_BYTES);
        // The file is sparse, but a limit on the size of files counts all of it.
        while (bytes > SMALLEST_ARENA_BYTES && !SharedFile.mayReach(own, fileBytes(bytes))) {
            bytes /= 2;
        }
        this.arenaBytes = BitUtil.align((int) bytes, SharedFile.PAGE);
        this.file = SharedFile.create(own, SharedFile.PAGE, fileBytes(bytes));
        this.inbox = new Inbox(file);
    }

    private static int fileBytes(long arenaBytes) {
        return Inbox.BYTES + 2 * BitUtil.align((int) arenaBytes, SharedFile.PAGE) + SharedFile.PAGE;
    }

    @Override
    public boolean reaches(int peer) {
        return peer != context.self() && context.directory().isLocal(peer);
    }

    @Override
    public boolean send(int peer, Fragment fragment) {
        RingWriter writer = pair(peer).writer;
        writer = writer == null ? connect(peer) : writer;
        return writer != null && writer.write(fragment);
    }

    /** The receiver copies one piece while the sender copies the next, so a message has several. Fewer cost fewer calls. */
    @Override
    public int streamedPieceBytes(int usual, long waitingBytes) {
        long share = Long.highestOneBit(waitingBytes / Arena.WINDOW_CHUNKS);
        return arena == null ? usual : (int) Math.max(usual, Math.min(share, arena.usualPayload()));
    }

    @Override
    public int poll(Receiver receiver) {
        if (inbox.hasNews()) {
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
        if (pair.writer != null) {
            pair.writer.abandon();
        }
        pair.close();
        pair.incarnation = incarnation;
        inbox.lookAgain();
    }

    @Override
    public void close() {
        readers = new RingReader[0];
        for (RingPair pair : pairs) {
            pair.close();
        }
        file.close();
    }

    /** Null while the folder is gone, as after a logout. The host's daemon puts it back in a moment. */
    private @Nullable RingWriter connect(int peer) {
        if (!fileOf(context.self(), context.incarnation()).toFile().exists()) {
            return null;
        }
        RingPair pair = pair(peer);
        RingWriter writer = new RingWriter(arena());
        Inbox.announce(fileOf(peer, pair.incarnation), context.self(), context.incarnation(), writer.location());
        pair.writer = writer;
        return writer;
    }

    private Arena arena() {
        if (arena == null) {
            int localRanks = 1;
            for (int peer = 0; peer < context.directory().size(); peer++) {
                localRanks += reaches(peer) ? 1 : 0;
            }
            int start = Inbox.BYTES + (int) (inbox.takeOver() % 2) * arenaBytes;
            arena = new Arena(
                    file, folder, start, start + arenaBytes, context.pool().sizes(), localRanks);
        }
        return arena;
    }

    /** A ring from an incarnation that {@code mpirun} has not announced yet stays in the inbox until then. */
    private void pickUpRings() {
        for (int sender = 0, senders = inbox.senders(); sender < senders; sender++) {
            RingPair pair = pair(sender);
            int ring = pair.reader == null ? inbox.ringOf(sender, pair.incarnation) : 0;
            if (ring != 0) {
                pickUp(sender, pair, ring);
            }
        }
    }

    /** The file is missing for a moment after a logout, and for good if the sender has been replaced. */
    private void pickUp(int sender, RingPair pair, int ring) {
        SharedFile theirs = SharedFile.find(fileOf(sender, pair.incarnation));
        if (theirs == null) {
            inbox.lookAgain();
            return;
        }
        pair.reader = new RingReader(sender, theirs, ring, context.pool().user());
        readers = ArrayUtil.add(readers, pair.reader);
        inbox.remove(sender, pair.incarnation, ring);
    }

    private Path fileOf(int peer, int incarnation) {
        return folder.resolve(SharedFileNames.of(peer, incarnation));
    }

    private RingPair pair(int peer) {
        while (peer >= pairs.length) {
            pairs = ArrayUtil.add(pairs, new RingPair());
        }
        return pairs[peer];
    }
}
