package vmpi.vprotocol.replay;

import org.agrona.collections.IntArrayList;
import org.agrona.collections.Long2LongHashMap;
import vmpi.name.Directory;
import vmpi.pml.Host;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * Keeps channels going across restarts. After a restart at either end, whatever was on its way may be lost, and nobody
 * is asked for it: this rank watches the peer's logs until the new connection has brought a message, after which a loss
 * would show as a gap, and until every synchronous send from before has been matched. The peer does
 * the same, and may end without ever seeing an offer, so until it is heard this rank also watches how far it has read.
 */
final class Channels {
    private final Host host;
    private final Directory directory;
    private final RankLog log;
    private final PeerLogs peerLogs;
    private final Long2LongHashMap connections = new Long2LongHashMap(0);
    private final IntArrayList watched = new IntArrayList();

    /** For each watched peer, the number of the first send whose acknowledgement cannot have been lost. */
    private final Long2LongHashMap firstSafeSend = new Long2LongHashMap(-1);

    private int epoch = -1;
    private int watchedBelow = Integer.MAX_VALUE;

    Channels(Host host, Directory directory, RankLog log, PeerLogs peerLogs) {
        this.host = host;
        this.directory = directory;
        this.log = log;
        this.peerLogs = peerLogs;
        for (int peer = 0; peer < directory.size(); peer++) {
            log.ledger().clear(Ledger.Count.READ_FROM_LOG, peer);
        }
    }

    /** Turns to the peers that have been restarted, or cut off, since the last call. Returns whether there may have been any. */
    boolean applyRestarts() {
        int current = directory.epoch();
        if (current == epoch) {
            return false;
        }
        epoch = current;
        for (int peer = 0; peer < directory.size(); peer++) {
            int incarnation = directory.incarnation(peer);
            long connection = (long) incarnation << Integer.SIZE | directory.breaks(peer);
            if (connection != connections.get(peer)) {
                connections.put(peer, connection);
                host.resetPeer(peer, incarnation);
                watch(peer);
            }
        }
        log.epochApplied(current);
        return true;
    }

    /** This rank is the one that was restarted, and has replayed all its sends. */
    void watchAll() {
        requireAllSent();
        watchedBelow = 0;
        watchNewPeers();
    }

    /** Looks at the watched logs. Returns whether they held anything new. */
    boolean poll() {
        watchNewPeers();
        boolean news = false;
        for (int i = watched.size() - 1; i >= 0; i--) {
            int peer = watched.getInt(i);
            boolean unacknowledged = awaitsLostAcknowledgement(peer);
            if (unacknowledged) {
                news |= peerLogs.collectAcknowledgements(peer, firstSafeSend.get(peer));
            }
            if (host.sent(peer) > 0) {
                news |= host.foundElsewhere(peer, peerLogs.of(peer).count(Ledger.Count.READ_FROM_LOG));
            }
            if (!host.isFlowing(peer) && peerLogs.hasMore(peer)) {
                peerLogs.deliverNext(peer);
                log.ledger().raise(Ledger.Count.READ_FROM_LOG, peer, host.arrived(peer));
                news = true;
            } else if (host.isFlowing(peer) && host.isHeard(peer) && !unacknowledged) {
                watched.fastUnorderedRemove(i);
                firstSafeSend.remove(peer);
            }
        }
        return news;
    }

    int watchedCount() {
        return watched.size();
    }

    /**
     * A power cut can keep a ledger's counts of messages, and take its count of calls and the end of the log. Only a replay
     * can tell those messages from trimmed ones. Their receiver may have them, so they must not be sent anew.
     */
    private void requireAllSent() {
        try {
            for (int peer = 0; peer < directory.size(); peer++) {
                if (log.ledger().get(Ledger.Count.SENT, peer) > host.sent(peer)) {
                    throw new DamagedLogException(
                            "rank " + log.rank() + "'s log lacks its message " + host.sent(peer) + " to rank " + peer);
                }
            }
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    /** A peer that is spawned later finds this rank restarted, and may read its log too. */
    private void watchNewPeers() {
        for (; watchedBelow < directory.size(); watchedBelow++) {
            watch(watchedBelow);
        }
    }

    private boolean awaitsLostAcknowledgement(int peer) {
        long firstSafe = firstSafeSend.get(peer);
        if (firstSafe > 0 && host.oldestUnmatched(peer) < firstSafe) {
            return true;
        }
        firstSafeSend.put(peer, 0);
        return false;
    }

    private void watch(int peer) {
        peerLogs.reconsiderMatches(peer);
        if (firstSafeSend.put(peer, host.sent(peer)) == firstSafeSend.missingValue()) {
            watched.addInt(peer);
        }
    }
}
