package vmpi.pml.host;

import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Btl;
import vmpi.jit.DontInline;
import vmpi.pml.HostObserver;
import vmpi.pml.Idler;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;

/** Drives the transports, for as long as a wait or a test needs. */
final class Progress {
    /** A call that does not block takes in at most this many fragments from each peer. */
    private static final int TEST_ROUNDS = 256;

    private final Btl[] btls;
    private final Incoming incoming;
    private final Outgoing outgoing;
    private final Requests requests;
    private final Shortcut shortcut;
    private final Idler idler;
    private HostObserver observer = HostObserver.NONE;
    private long activity;
    private int awaitedPeer = Pml.ANY_SOURCE;

    Progress(List<Btl> btls, Incoming incoming, Outgoing outgoing, Requests requests, Shortcut shortcut, Idler idler) {
        this.shortcut = shortcut;
        this.btls = btls.toArray(new Btl[0]);
        this.incoming = incoming;
        this.outgoing = outgoing;
        this.requests = requests;
        this.idler = idler;
    }

    void observe(HostObserver observer) {
        this.observer = observer;
    }

    /** Grows whenever something has moved. */
    long activity() {
        return activity;
    }

    /** One pass over the transports. Returns whether anything moved. */
    @DontInline
    boolean poll() {
        if (incoming.isHeld()) {
            return false;
        }
        int fragments = 0;
        for (Btl btl : btls) {
            fragments += btl.poll(incoming);
        }
        if (!outgoing.isDone()) {
            fragments += outgoing.flush();
        }
        if (fragments > 0 || observer.onIdle()) {
            activity++;
            return true;
        }
        return false;
    }

    /** One round of a blocking call. Takes and returns the number of idle rounds in a row. */
    int step(int idleRounds) {
        return step(idleRounds, false);
    }

    private int step(int idleRounds, boolean inStream) {
        if (poll()) {
            return 0;
        }
        if (idleRounds == 0 && inStream) {
            idler.holdOff();
        }
        idler.idle(idleRounds);
        return Math.min(idleRounds, Integer.MAX_VALUE - 1) + 1;
    }

    /** One round of a call that does not block and has not found what it wants. Returns whether to look again. */
    boolean retry(int round) {
        if (round < TEST_ROUNDS && poll()) {
            return true;
        }
        idler.missed();
        return false;
    }

    /** Takes in what has arrived. */
    void drain() {
        int round = 0;
        while (round < TEST_ROUNDS && poll()) {
            round++;
        }
    }

    int awaitedPeer() {
        return awaitedPeer;
    }

    void waitFor(Request request) {
        awaitedPeer = request.peer();
        for (int idleRounds = 0; request.active; ) {
            if (request.posted && shortcut.completePosted(request.peer(), request.asked.context)) {
                activity++;
                idleRounds = 0;
            } else {
                idleRounds = step(idleRounds, requests.leadsStream(request, incoming.receives()));
            }
        }
        awaitedPeer = Pml.ANY_SOURCE;
    }

    boolean test(Request request) {
        for (int round = 0; request.active; round++) {
            if (!retry(round)) {
                return false;
            }
        }
        return true;
    }

    int waitAny(@Nullable PmlRequest[] among, int count) {
        int index;
        while ((index = firstComplete(among, count)) == Pml.NONE) {
            long seen = requests.completions();
            for (int idleRounds = 0; requests.completions() == seen; ) {
                idleRounds = step(idleRounds);
            }
        }
        return index;
    }

    int testAny(@Nullable PmlRequest[] among, int count) {
        int index = firstComplete(among, count);
        for (int round = 0; index == Pml.NONE; round++) {
            long seen = requests.completions();
            if (!retry(round)) {
                break;
            }
            index = requests.completions() == seen ? Pml.NONE : firstComplete(among, count);
        }
        return index;
    }

    /** Lists the complete requests, after taking in what has arrived, so that no peer is starved. */
    int listComplete(@Nullable PmlRequest[] among, int count, int[] indices) {
        drain();
        int found = 0;
        for (int i = 0; i < count; i++) {
            if (among[i] instanceof Request request && !request.active) {
                indices[found++] = i;
            }
        }
        return found;
    }

    private static int firstComplete(@Nullable PmlRequest[] among, int count) {
        for (int i = 0; i < count; i++) {
            if (among[i] instanceof Request request && !request.active) {
                return i;
            }
        }
        return Pml.NONE;
    }
}
