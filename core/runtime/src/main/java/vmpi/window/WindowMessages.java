package vmpi.window;

import vmpi.group.PeerGroup;
import vmpi.handle.Constants;
import vmpi.memory.Region;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.request.Engine;

/** The messages of one window, addressed by rank. */
record WindowMessages(Engine engine, PeerGroup peerGroup, long context) {
    /** Sends data that nobody changes afterwards, and does not wait. */
    void post(Region data, int rank, int tag) {
        engine.pml().free(engine.pml().isend(data, peerGroup.peer(rank), tag, context, SendMode.STANDARD));
    }

    PmlRequest expect(Region into, int rank, int tag) {
        return engine.pml().irecv(into, rank == Constants.ANY_SOURCE ? rank : peerGroup.peer(rank), tag, context);
    }
}
