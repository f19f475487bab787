package vmpi.pml.host;

import vmpi.pml.Pml;

/** The four ways in which a receive can name messages, as two bits, and the hash keys that they give. */
final class Pattern {
    static final int COUNT = 4;

    private static final int ANY_SOURCE = 1;
    private static final int ANY_TAG = 2;

    static final int ANYTHING = ANY_SOURCE | ANY_TAG;

    private Pattern() {}

    static int of(int source, int tag) {
        return (source == Pml.ANY_SOURCE ? ANY_SOURCE : 0) | (tag == Pml.ANY_TAG ? ANY_TAG : 0);
    }

    static long key(int source, int tag) {
        return (long) source << 32 | Integer.toUnsignedLong(tag);
    }

    /** The key of the receives with this pattern that a message from {@code source} with {@code tag} matches. */
    static long key(int pattern, int source, int tag) {
        return key((pattern & ANY_SOURCE) == 0 ? source : Pml.ANY_SOURCE, (pattern & ANY_TAG) == 0 ? tag : Pml.ANY_TAG);
    }

    static boolean matches(int wantedSource, int wantedTag, int source, int tag) {
        return (wantedSource == source || wantedSource == Pml.ANY_SOURCE)
                && (wantedTag == tag || wantedTag == Pml.ANY_TAG);
    }
}
