package vmpi.senderbased;

import org.agrona.collections.IntArrayList;
import org.agrona.collections.Long2LongHashMap;
import vmpi.memory.Region;
import vmpi.name.Directory;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.HostState;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.replay.ReceivedMessages;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.JournalWriter;

/**
 * Keeps the channels to this rank going across restarts, by reading its peers' logs. A <em>channel</em> is the numbered
 * sequence of messages from one rank to another.
 *
 * <p>After a restart at either end, whatever was on its way may be lost, and nobody is asked to send it again. Instead
 * this rank <em>watches</em> the peer's logs, until three things hold:
 *
 * <ul>
 *   <li>The new connection has brought a message. From then on a loss would show as a gap in the numbers.
 *   <li>Every synchronous send from before the restart has been matched.
 *   <li>The peer has taken a message off the new connection. Until then it may be reading this rank's log instead, and
 *       may end without ever answering an offer of a long message.
 * </ul>
 */
final class LoggedChannels implements ReceivedMessages {
    private final Host host;
    private final Directory directory;
    private final RankLog log;
    private final PeerLogs peerLogs;
    private final WatchPace pace;
    private final boolean spansHosts;
    private final Long2LongHashMap connections = new Long2LongHashMap(0);
    private final IntArrayList watched = new IntArrayList();

    /** For each watched peer, the number of the first send whose acknowledgement cannot have been lost. */
    private final Long2LongHashMap firstSafeSend = new Long2LongHashMap(-1);

    private int epoch = -1;

    /** If this rank was restarted, the peers below this number have been watched since. Otherwise it is above all peers. */
    private int watchedBelow = Integer.MAX_VALUE;

    LoggedChannels(Host host, Directory directory, RankLog log, PeerLogs peerLogs, WatchPace pace) {
        this.pace = pace;
        this.host = host;
        this.directory = directory;
        this.log = log;
        this.peerLogs = peerLogs;
        this.spansHosts = directory.spansHosts();
        for (int peer = 0; peer < directory.size(); peer++) {
            log.ledger().clear(Ledger.Count.READ_FROM_LOG, peer);
        }
    }

    @Override
    public boolean canReplayNext(int peer) {
        return (host.arrived(peer) < log.ledger().get(Ledger.Count.SEEN, peer)
                        || log.ledger().isRegenerating())
                && !peerLogs.isSetUpExhausted(peer);
    }

    @Override
    public void deliverNext(int peer) {
        peerLogs.deliverNext(peer);
    }

    @Override
    public boolean onArrival(Header message) {
        peerLogs.bookmark(message);
        return !spansHosts
                || peerLogs.witness(message.peer, connectedIncarnation(message.peer), message.number, message.digest);
    }

    @Override
    public void onRider(int peer, long run, int offset, byte[] bytes, int length) {
        if (directory.incarnation(peer) == connectedIncarnation(peer)) {
            peerLogs.hold(peer, run, offset, bytes, length);
        }
    }

    @Override
    public void fetch(Header message, Region into) {
        peerLogs.fetch(message, into);
    }

    @Override
    public void copy(Header message, Checkpointer.Sink out) {
        peerLogs.copyPayload(message, out);
    }

    @Override
    public boolean isAtHand(Header message) {
        return directory.isLocal(message.peer) && peerLogs.isAtHand(message);
    }

    @Override
    public boolean wasWithdrawn(int peer, long number) {
        return peerLogs.of(peer).hasWithdrawn(number);
    }

    @Override
    public long releaseWanted(int peer) {
        return peerLogs.of(peer).count(Ledger.Count.RELEASE_WANTED);
    }

    @Override
    public void copySetUp(HostState afterSetUp) {
        JournalWriter copy = log.writer(Journal.SETUP);
        copy.rewind(0);
        for (int peer = 0; peer < afterSetUp.channels().size(); peer++) {
            peerLogs.copy(peer, afterSetUp.channels().get(peer).arrived(), copy);
        }
        copy.makeDurable();
    }

    @Override
    public void useSetUpCopy(boolean use) {
        peerLogs.readFrom(use ? log.reader(Journal.SETUP) : null);
    }

    @Override
    public boolean applyRestarts() {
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
                log.copies().onReset(peer);
                host.resetPeer(peer, incarnation);
                watch(peer);
            }
        }
        log.epochApplied(current);
        return true;
    }

    @Override
    public void onRecovered() {
        requireAllSent();
        watchedBelow = 0;
        watchNewPeers();
    }

    @Override
    public boolean poll() {
        watchNewPeers();
        if (watched.isEmpty() || !pace.beginLook()) {
            return false;
        }
        boolean news = lookAtWatchedLogs();
        if (news) {
            pace.hurry();
        } else {
            pace.endEmptyLook();
        }
        return news;
    }

    private boolean lookAtWatchedLogs() {
        boolean news = false;
        for (int i = watched.size() - 1; i >= 0; i--) {
            int peer = watched.getInt(i);
            boolean unacknowledged = awaitsLostAcknowledgement(peer);
            if (unacknowledged) {
                news |= peerLogs.collectAcknowledgements(peer, firstSafeSend.get(peer));
            }
            if (host.sent(peer) > 0) {
                news |= host.foundElsewhere(
                        peer, Math.min(host.sent(peer), peerLogs.of(peer).count(Ledger.Count.READ_FROM_LOG)));
            }
            boolean flows =
                    host.isFlowing(peer) && host.arrived(peer) >= log.ledger().get(Ledger.Count.READ_FROM_LOG, peer);
            if (!flows && peerLogs.deliverNextIfThere(peer)) {
                log.ledger().raise(Ledger.Count.READ_FROM_LOG, peer, host.arrived(peer));
                news = true;
            } else if (flows && host.isHeard(peer) && !unacknowledged) {
                watched.fastUnorderedRemove(i);
                firstSafeSend.remove(peer);
            }
        }
        return news;
    }

    @Override
    public int watchedPeers() {
        return watched.size();
    }

    /**
     * After a power cut the ledger may count messages that are missing from the end of the log. Only a replay can tell
     * those from trimmed ones. Their receiver may already have them, so they must not be sent again.
     */
    private void requireAllSent() {
        for (int peer = 0; peer < directory.size(); peer++) {
            if (log.ledger().get(Ledger.Count.SENT, peer) > host.sent(peer)) {
                throw new DamagedLogException(
                        "rank " + log.rank() + "'s log lacks its message " + host.sent(peer) + " to rank " + peer);
            }
        }
    }

    /** A peer that is spawned later finds this rank restarted, and may read its log too. */
    private void watchNewPeers() {
        for (; watchedBelow < directory.size(); watchedBelow++) {
            watch(watchedBelow);
        }
    }

    private int connectedIncarnation(int peer) {
        return (int) (connections.get(peer) >>> Integer.SIZE);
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
        pace.hurry();
        peerLogs.reconsiderMatches(peer);
        if (firstSafeSend.put(peer, host.sent(peer)) == firstSafeSend.missingValue()) {
            watched.addInt(peer);
        }
    }
}
