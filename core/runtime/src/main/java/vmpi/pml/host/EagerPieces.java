package vmpi.pml.host;

import java.util.ArrayDeque;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;
import vmpi.jit.DontInline;

/**
 * Takes in the payloads of announced messages. Such a message enters matching ahead of its pieces. They are kept with it
 * until it matches, and from then on go straight to its receive.
 */
final class EagerPieces {
    private final Requests requests;
    private final FragmentPool pool;

    EagerPieces(Requests requests, FragmentPool pool) {
        this.requests = requests;
        this.pool = pool;
    }

    /** A piece that nobody wants is of a message that was cut off, or that has been delivered from the log. */
    @DontInline
    void onPiece(Peer peer, Fragment piece) {
        Request receive = peer.granted.get(Wire.number(piece));
        Message waiting = peer.gathering;
        if (receive != null) {
            if (copy(piece, receive)) {
                peer.granted.remove(Wire.number(piece));
                requests.complete(receive);
            }
        } else if (waiting != null && waiting.number == Wire.number(piece)) {
            if (waiting.pieces == null) {
                waiting.pieces = new ArrayDeque<>();
            }
            waiting.pieces.add(pool.copyOf(piece));
        }
    }

    /**
     * Gives a receive the pieces that have come, and returns whether those are all. One that truncates waits for the rest too, since
     * its rank might otherwise end while the sender still has pieces for it.
     */
    @DontInline
    boolean handOver(Peer peer, Message message, Request receive, long wanted) {
        receive.wanted = wanted;
        receive.offer.set(message);
        boolean full = false;
        ArrayDeque<Fragment> pieces = message.pieces;
        for (Fragment piece; !full && pieces != null && (piece = pieces.poll()) != null; ) {
            full = copy(piece, receive);
            pool.release(piece);
        }
        discard(peer, message);
        return full;
    }

    /** Lets go of a message's pieces, and keeps no more of them. */
    @SuppressWarnings("ReferenceEquality")
    void discard(Peer peer, Message message) {
        ArrayDeque<Fragment> pieces = message.pieces;
        while (pieces != null && !pieces.isEmpty()) {
            pool.release(pieces.remove());
        }
        if (peer.gathering == message) {
            peer.gathering = null;
        }
    }

    /** Returns whether it is the last piece. */
    private static boolean copy(Fragment piece, Request receive) {
        long position = Wire.amount(piece);
        if (position < receive.wanted) {
            piece.copyTo(receive.data, position, Math.min(piece.length(), receive.wanted - position));
        }
        return position + piece.length() == receive.offer.length;
    }
}
