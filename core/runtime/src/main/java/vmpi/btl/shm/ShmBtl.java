package vmpi.btl.shm;

import java.nio.file.Path;
import java.util.Arrays;
import org.agrona.collections.ArrayUtil;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Btl;
import vmpi.btl.BtlComponent.Site;
import vmpi.btl.Fragment;
import vmpi.btl.shm.Inbox.RingName;

/** Makes rings to the peers that this rank sends to, and picks up the rings that peers have made to it. */
final class ShmBtl implements Btl {
    private final Path folder;
    private final Site site;
    private final Inbox inbox;
    private final Doorbell bell;
    private int[] incarnations = new int[0];
    private @Nullable RingWriter[] writers = new RingWriter[0];
    private RingReader[] readers = new RingReader[0];

    ShmBtl(Path folder, Site site) {
        this.folder = folder;
        this.site = site;
        this.inbox = new Inbox(folder, site.self());
        this.bell = new Doorbell(folder, site.self());
    }

    @Override
    public boolean reaches(int peer) {
        return peer != site.self() && site.directory().isLocal(peer);
    }

    @Override
    public boolean send(int peer, Fragment fragment) {
        RingWriter writer = peer < writers.length ? writers[peer] : null;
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
    public void reset(int peer, int incarnation) {
        disconnect(peer);
        incarnations[peer] = incarnation;
        bell.forget();
    }

    @Override
    public void close() {
        for (int peer = 0; peer < writers.length; peer++) {
            disconnect(peer);
        }
        bell.close();
    }

    private RingWriter connect(int peer) {
        makeRoomFor(peer);
        Inbox theirs = new Inbox(folder, peer);
        RingName name = new RingName(site.self(), site.incarnation(), incarnations[peer]);
        int chunkBytes = RingLayout.chunkBytes(site.pool().sizes());
        RingWriter writer = new RingWriter(theirs.unfinished(name), chunkBytes, site.backlogBytes());
        theirs.publish(name);
        Doorbell.ring(folder, peer);
        writers[peer] = writer;
        return writer;
    }

    /** A ring from an incarnation that this rank has yet to hear of stays in the inbox until it has. */
    private void pickUpRings() {
        for (RingName name : inbox.waiting()) {
            makeRoomFor(name.sender());
            int known = incarnations[name.sender()];
            if (name.receiverIncarnation() < site.incarnation() || name.senderIncarnation() < known) {
                inbox.remove(name);
            } else if (name.senderIncarnation() == known) {
                readers = ArrayUtil.add(
                        readers,
                        new RingReader(
                                name.sender(), inbox.path(name), site.pool().user()));
                inbox.remove(name);
            }
        }
    }

    private void disconnect(int peer) {
        makeRoomFor(peer);
        RingWriter writer = writers[peer];
        if (writer != null) {
            writer.close();
            writers[peer] = null;
        }
        for (RingReader reader : readers) {
            if (reader.peer() == peer) {
                reader.close();
                readers = ArrayUtil.remove(readers, reader);
            }
        }
    }

    private void makeRoomFor(int peer) {
        if (peer >= writers.length) {
            writers = Arrays.copyOf(writers, peer + 1);
            incarnations = Arrays.copyOf(incarnations, peer + 1);
        }
    }
}
