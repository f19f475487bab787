package vmpi.vprotocol.log;

/** A disk that can ask other hosts about their ranks. */
public interface Witnesses {
    /** What {@code rank} can tell this one, wherever it is. */
    Testimony testimonyOf(int rank);

    /** A rank's own run. It covers all that has been read of that rank's logs. */
    Run runOf(int rank);
}
