package vmpi.vprotocol.capture.strand;

/** Makes strands that belong to no thread. */
public final class TestStrands {
    private TestStrands() {}

    public static Strand withId(long id) {
        return new Strand(id, false, false);
    }
}
