package vmpi.pml.host;

import java.util.ArrayList;
import java.util.List;
import vmpi.pml.Header;
import vmpi.pml.HostState;
import vmpi.pml.PmlRequest;

/** Turns the counters and queues into a {@link HostState} for a checkpoint, and back. */
record Snapshots(Peers peers, Contexts contexts, Requests requests, Incoming incoming, Outgoing outgoing) {
    HostState take() {
        List<HostState.Channel> channels = new ArrayList<>();
        for (int id = 0; id < peers.size(); id++) {
            Peer peer = peers.peek(id);
            channels.add(new HostState.Channel(peer.sent, peer.arrived, peer.lastLocator));
        }
        List<Header> unmatched = new ArrayList<>();
        contexts.all()
                .forEach(queues -> queues.unexpected.forEach(message -> unmatched.add(new Header().set(message))));
        peers.inUse().forEach(peer -> peer.granted.values().forEach(receive -> unmatched.add(matched(receive.offer))));
        return new HostState(channels, incoming.receives(), unmatched);
    }

    /** Its sender no longer waits for a match. */
    private static Header matched(Header offer) {
        Header message = new Header().set(offer);
        message.synchronous = false;
        return message;
    }

    /** As {@link vmpi.pml.Host#restore}. */
    void restore(HostState state, List<PmlRequest> underWay) {
        for (int id = 0; id < state.channels().size(); id++) {
            Peer peer = peers.get(id);
            HostState.Channel channel = state.channels().get(id);
            peer.sent = channel.sent();
            peer.arrived = channel.arrived();
            peer.lastLocator = channel.lastLocator();
            peer.unmatchedSynchronous.clear();
        }
        List<Request> receives = new ArrayList<>();
        for (PmlRequest copy : underWay) {
            Request request = (Request) copy;
            if (!request.isSend()) {
                receives.add(request);
                continue;
            }
            requests.adopt(request);
            if (request.asked.synchronous) {
                outgoing.awaitAnswer(peers.get(request.peer()), request);
            } else {
                requests.complete(request);
            }
        }
        incoming.restore(state.receives(), state.unmatched(), receives);
    }
}
