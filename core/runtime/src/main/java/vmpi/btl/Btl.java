package vmpi.btl;

/**
 * A transport. Between two processes it delivers fragments once and in order; what was on its way is lost when either
 * dies. Every peer starts at incarnation 0.
 */
public interface Btl {
    /** Takes fragments as they arrive. */
    interface Receiver {
        /** The fragment is valid during this call only. The receiver may send, but not poll or reset. */
        void onFragment(int peer, Fragment fragment);

        /** The address, off the heap, at which this fragment's payload may be put before it is handed over; 0 for none. */
        default long landing(int peer, Fragment header) {
            return 0;
        }
    }

    boolean reaches(int peer);

    /** Copies a fragment on its way to {@code peer}, connecting first if need be. Returns false if there is no room. */
    boolean send(int peer, Fragment fragment);

    /** Hands over at most one fragment from each peer, and returns how many that was. */
    int poll(Receiver receiver);

    /** The fast path to one peer. It is valid until the peer is {@linkplain #reset reset}. */
    default Lane lane(int peer) {
        return Lane.CLOSED;
    }

    /**
     * Drops the connections to and from {@code peer}, with their contents. New connections go to the given incarnation.
     */
    void reset(int peer, int incarnation);

    /** Whether all that {@link #send} has taken has left this process. */
    default boolean isFlushed() {
        return true;
    }

    /** Releases everything. What has been sent still arrives. */
    void close();

    /** The longest payload that {@link #send} is given, eager or not. A longer message comes in pieces of this size. */
    default int pieceBytes(int usual) {
        return usual;
    }

    /** The same for a message that has been granted, whose pieces are sent only when there is room. So many bytes wait to be sent. */
    default int streamedPieceBytes(int usual, long waitingBytes) {
        return pieceBytes(usual);
    }
}
