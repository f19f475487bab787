package vmpi.pml;

/** When a send completes. A ready send is a standard one, and a buffered send is a standard one from a copy. */
public enum SendMode {
    /** Once the buffer may be reused. */
    STANDARD,
    /** Once, besides, a receive has matched it. */
    SYNCHRONOUS
}
