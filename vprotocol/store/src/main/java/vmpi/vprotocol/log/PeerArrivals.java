package vmpi.vprotocol.log;

/** A disk that can ask other hosts for their ranks' {@link Arrivals} and {@link Riders}. */
public interface PeerArrivals {
    /** What {@code rank} has got from {@code peer}, wherever it is. */
    Arrivals.Last lastArrival(int rank, int peer);

    /** What {@code rank} holds of {@code peer}'s choices. */
    Run runOf(int rank, int peer);
}
