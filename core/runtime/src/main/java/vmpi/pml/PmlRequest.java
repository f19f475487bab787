package vmpi.pml;

/**
 * A send or a receive. It does not tell whether it is complete: that depends on timing, so only the {@link Pml}'s wait
 * and test calls may say, where a protocol can see it.
 */
public interface PmlRequest {
    /** The outcome. Valid from when a wait or test has reported completion until the request is freed or restarted. */
    Envelope envelope();
}
