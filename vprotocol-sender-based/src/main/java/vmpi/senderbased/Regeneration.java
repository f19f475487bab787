package vmpi.senderbased;

import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;
import vmpi.pml.Header;
import vmpi.pml.Interposer;
import vmpi.vprotocol.log.Arrivals;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.log.Riders;
import vmpi.vprotocol.log.Run;
import vmpi.vprotocol.log.RunWriter;
import vmpi.vprotocol.log.Testimony;
import vmpi.vprotocol.replay.Divergence;
import vmpi.vprotocol.store.DiskFullException;

/**
 * What a rank owes its peers after its payload log has been lost with its host: every message up to the last that any of them
 * has got. Each of those carried a digest of all before it, which shows whether the replay has made the same ones. Its peers
 * hold the choices behind them that its copy lacks.
 */
final class Regeneration {
    private final Interposer.Below below;
    private final RankLog log;
    private final PeerLogs peerLogs;
    private final Divergence divergence;
    private final List<Arrivals.Last> witnessed = new ArrayList<>();
    private final LongArrayList owed = new LongArrayList();

    /** The other ranks that were regenerating when this one began and, if there were any, those that have begun since. */
    private final IntArrayList companions = new IntArrayList();

    private boolean active;

    /** Nothing is owed to the peers below this. */
    private int creditor;

    private int lastAsker;

    Regeneration(Interposer.Below below, RankLog log, PeerLogs peerLogs, Divergence divergence) {
        this.below = below;
        this.log = log;
        this.peerLogs = peerLogs;
        this.divergence = divergence;
        this.active = log.ledger().isRegenerating();
        this.lastAsker = log.rank();
    }

    boolean isActive() {
        return active;
    }

    /** Peers may take messages from this rank's predecessor until they learn of its restart, so their counts are read after that. */
    void start() {
        if (active && !below.supervisor().isOfflineReplay()) {
            below.supervisor().callRoll();
            for (int peer = 0; peer < below.directory().size(); peer++) {
                Testimony testimony = hear(peerLogs.of(peer));
                witnessed.add(testimony.last());
                if (peer != log.rank() && testimony.regenerating()) {
                    companions.addInt(peer);
                }
                owed.addLong(Math.max(testimony.last().count(), testimony.seen()));
            }
            takeBack();
        }
    }

    boolean hasCompanions() {
        return !companions.isEmpty();
    }

    boolean isOwing() {
        while (creditor < owed.size() && below.host().sent(creditor) >= owed.getLong(creditor)) {
            creditor++;
        }
        return creditor < owed.size();
    }

    /**
     * A peer that is regenerating too may find that it needs more of this rank than anyone can tell now. If this rank were live by
     * then, it could match a message that depends on those sends before it makes them, and no later replay could follow that order.
     */
    boolean awaitDemand() {
        if (!active) {
            return false;
        }
        log.ledger().setCaughtUp();
        for (int rounds = 0; !companions.isEmpty(); rounds = Math.min(rounds + 1, Integer.MAX_VALUE - 1)) {
            boolean waits = false;
            // It is likely to ask again at once, and what is known of another host lags.
            peerLogs.of(lastAsker).refresh();
            for (int i = 0; i < companions.size(); i++) {
                PeerLog theirs = peerLogs.of(companions.getInt(i));
                waits |= theirs.isCatchingUp();
                long wanted = theirs.isRegenerating() ? theirs.count(Ledger.Count.SEEN) : 0;
                if (wanted > below.host().sent(theirs.peer)) {
                    owed.setLong(theirs.peer, wanted);
                    creditor = theirs.peer;
                    lastAsker = theirs.peer;
                    return true;
                }
            }
            if (!waits && !findLaterCompanions()) {
                break;
            }
            below.idler().awaitLog(rounds);
        }
        return false;
    }

    /**
     * A companion may seem to have caught up only because one of its own witnesses has been lost since this rank began. That one may yet
     * ask it for more, and it then asks this rank.
     */
    private boolean findLaterCompanions() {
        // After the roll call, this rank knows of every restart that a companion has acted on.
        below.supervisor().callRoll();
        int known = companions.size();
        for (int peer = 0; peer < owed.size(); peer++) {
            if (peer != log.rank()
                    && !companions.containsInt(peer)
                    && peerLogs.of(peer).refresh().isRegenerating()) {
                companions.addInt(peer);
            }
        }
        return companions.size() > known;
    }

    /** Names a message that is owed. */
    String describeNext() {
        return "message " + below.host().sent(creditor) + " to rank " + creditor;
    }

    /** {@code digest} includes the message. */
    void verify(Header message, int digest) {
        Arrivals.Last last = message.peer < witnessed.size() ? witnessed.get(message.peer) : Arrivals.Last.NONE;
        if (message.number + 1 == last.count() && !Arrivals.agree(digest, last)) {
            throw divergence.found("its message " + message.number + " to rank " + message.peer
                    + ", or one before it, differs from the one first sent");
        }
    }

    void end() {
        if (active) {
            active = false;
            log.ledger().setRegenerating(false);
        }
    }

    /**
     * What a peer says may depend on its own choices, and those on this rank's, so both are stored, or neither. If the peer has been
     * replaced meanwhile, its replacement may have looked here already, and so it is asked again.
     */
    private Testimony hear(PeerLog witness) {
        int incarnation;
        Testimony testimony;
        do {
            incarnation = witness.incarnation();
            testimony = witness.testimony();
        } while (witness.incarnation() != incarnation);
        if (testimony.held().number() == log.ledger().run()) {
            peerLogs.hold(log.rank(), testimony.held());
        }
        peerLogs.hold(witness.peer, RunWriter.shownTo(log.rank(), testimony.own()));
        return testimony;
    }

    /** Logs again the choices that the copy lacked. */
    private void takeBack() {
        Run own = Riders.read(log.disk(), log.rank(), log.rank());
        try {
            if (own.number() == log.ledger().run() && !log.isStopped()) {
                RunWriter.apply(own, log);
                log.copies().onOutcome();
            }
        } catch (DiskFullException e) {
            log.stop(e);
        }
    }
}
