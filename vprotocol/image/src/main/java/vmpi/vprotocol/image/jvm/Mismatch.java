package vmpi.vprotocol.image.jvm;

/** An image is whole, but was saved with another JDK or other classes. The message is a clause that says which. */
public final class Mismatch extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Mismatch(String what) {
        super(what);
    }
}
