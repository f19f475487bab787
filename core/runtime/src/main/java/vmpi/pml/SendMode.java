package vmpi.pml;

/** When a send completes. A ready send is a standard one, and a buffered send is a standard one from a copy. */
public enum SendMode {
    /** Once the buffer may be reused. */
    STANDARD,
    /** A standard send of the same bytes as the send just before it, so that a log may hold them once. */
    REPEATED,
    /** Once, besides, a receive has matched it. */
    SYNCHRONOUS
}
