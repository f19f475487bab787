package vmpi.pml.host;

import static java.util.Objects.requireNonNull;

import vmpi.pml.HostObserver;
import vmpi.pml.Withdrawal;

/** The sender's part in cancelling a send. Only the receiver can decide: see {@link Withdrawal}. */
final class Withdrawals {
    /** A send that has been asked back, and what the transport has brought of the answer. */
    static final class Attempt {
        private final Request send;
        private boolean answered;
        private boolean withdrawn;

        private Attempt(Request send) {
            this.send = send;
        }
    }

    private final Requests requests;
    private HostObserver observer = HostObserver.NONE;

    Withdrawals(Requests requests) {
        this.requests = requests;
    }

    void observe(HostObserver observer) {
        this.observer = observer;
    }

    /** A long standard send may be complete though unmatched, since a restart at either end leaves it to the log. */
    boolean mayBegin(Peer peer, Request send) {
        boolean unmatched = send.active ? peer.unanswered.containsKey(send.number()) : send.ungranted;
        return unmatched && !send.withdrawing && !send.envelope.isCancelled();
    }

    void begin(Peer peer, Request send) {
        send.withdrawing = true;
        peer.withdrawals.put(send.number(), new Attempt(send));
    }

    static void onVerdict(Peer peer, long number, boolean withdrawn) {
        Attempt attempt = peer.withdrawals.get(number);
        if (attempt != null) {
            attempt.answered = true;
            attempt.withdrawn = withdrawn;
        }
    }

    boolean isWithdrawn(Peer peer, long number) {
        Attempt attempt = requireNonNull(peer.withdrawals.get(number));
        return attempt.answered ? attempt.withdrawn : observer.wasWithdrawn(peer.id, number);
    }

    void end(Peer peer, long number, boolean withdrawn) {
        Request send = requireNonNull(peer.withdrawals.remove(number)).send;
        if (!send.withdrawing || send.number() != number || send.peer() != peer.id) {
            // Another thread has seen it complete, and the request has been started anew.
            return;
        }
        send.withdrawing = false;
        send.ungranted = false;
        if (withdrawn) {
            peer.unanswered.remove(number);
            send.envelope.setWithdrawn(true);
        }
        if (send.active && !peer.unanswered.containsKey(number) && !peer.streaming.contains(send)) {
            requests.complete(send);
        }
    }
}
