package vmpi.pml.host;

import java.util.ArrayDeque;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Btl;
import vmpi.btl.Fragment;
import vmpi.btl.Lane;

/** What this rank knows about one other. The sending side owns the first group of fields, {@link Incoming} the second. */
final class Peer {
    final int id;
    Btl btl;
    Lane lane;

    long sent;
    long creditBytes;

    /** Copies of the fragments for which the transport had no room, in order. */
    final ArrayDeque<Fragment> backlog = new ArrayDeque<>(0);

    /** The sends that wait for a grant or an acknowledgement, by number. */
    final Long2ObjectHashMap<Request> unanswered = new Long2ObjectHashMap<>();

    /** The sends that have been granted, in order. */
    final ArrayDeque<Request> streaming = new ArrayDeque<>(0);

    /** The sends that have been asked back, by number. */
    final Long2ObjectHashMap<Withdrawals.Attempt> withdrawals = new Long2ObjectHashMap<>();

    boolean busy;

    /** Whether a grant or credit has come over this connection. */
    boolean heard;

    /** The peer needs no message below this number from the transport. */
    long foundElsewhere;

    long arrived;
    long lastLocator;
    long owedBytes;
    int connection;
    boolean flowing;

    /** The receives that wait for the payload of an offer or for announced pieces, by the message's number. */
    final Long2ObjectHashMap<Request> granted = new Long2ObjectHashMap<>();

    /** The announced message whose pieces are kept as they come, since no receive has matched it. */
    @Nullable
    Message gathering;

    /** The numbers of the synchronous messages that wait for a receive. */
    final LongHashSet unmatchedSynchronous = new LongHashSet();

    Peer(int id, Btl btl, Lane lane, long creditBytes) {
        this.id = id;
        this.btl = btl;
        this.lane = lane;
        this.creditBytes = creditBytes;
    }
}
