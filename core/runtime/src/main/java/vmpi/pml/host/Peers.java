package vmpi.pml.host;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Btl;
import vmpi.btl.Lane;
import vmpi.error.ErrorClass;

/** The peers by index. Each gets its state, and its transport, when it is first heard from or sent to. */
final class Peers {
    private final List<Btl> btls;
    private final FlowControl flow;
    private final Peer untouched;
    private @Nullable Peer[] peers = new Peer[0];
    private Peer[] withLanes = {};

    Peers(List<Btl> btls, FlowControl flow) {
        this.btls = btls;
        this.flow = flow;
        this.untouched = new Peer(-1, btls.get(0), Lane.CLOSED, 0);
    }

    Peer get(int id) {
        Peer peer = id < peers.length ? peers[id] : null;
        return peer == null ? create(id) : peer;
    }

    /** For reading alone: a peer that has no state yet gets none. */
    Peer peek(int id) {
        Peer peer = id < peers.length ? peers[id] : null;
        return peer == null ? untouched : peer;
    }

    /** One more than the highest index so far. */
    int size() {
        return peers.length;
    }

    void makeRoomFor(int id) {
        if (id >= peers.length) {
            peers = Arrays.copyOf(peers, id + 1);
        }
    }

    List<Peer> inUse() {
        return Arrays.stream(peers).filter(Objects::nonNull).toList();
    }

    /** The peers in use if all of them have lanes, and otherwise none. */
    Peer[] withLanes() {
        return withLanes;
    }

    /** Drops a peer's connections. Its new incarnation may be on another host. */
    Peer reconnect(int id, int incarnation) {
        btls.forEach(btl -> btl.reset(id, incarnation));
        Peer peer = get(id);
        peer.btl = transportTo(id);
        peer.lane = peer.btl.lane(id);
        listLanes();
        return peer;
    }

    private Peer create(int id) {
        makeRoomFor(id);
        Btl btl = transportTo(id);
        Peer peer = new Peer(id, btl, btl.lane(id), flow.initialBytes());
        peers[id] = peer;
        listLanes();
        return peer;
    }

    private void listLanes() {
        List<Peer> near = new ArrayList<>();
        for (Peer peer : peers) {
            if (peer != null && peer.lane == Lane.CLOSED) {
                near.clear();
                break;
            } else if (peer != null) {
                near.add(peer);
            }
        }
        withLanes = near.toArray(new Peer[0]);
    }

    private Btl transportTo(int id) {
        for (Btl btl : btls) {
            if (btl.reaches(id)) {
                return btl;
            }
        }
        throw ErrorClass.INTERN.error("no transport reaches rank " + id);
    }
}
