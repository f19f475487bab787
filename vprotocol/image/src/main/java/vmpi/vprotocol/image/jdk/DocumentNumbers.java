package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.jvm.Jvm;

/** The counter by which the JDK orders the nodes of different XML documents. It goes by name, since a JDK may lack that module. */
final class DocumentNumbers implements Global {
    private static final String OWNER = "com.sun.org.apache.xerces.internal.dom.CoreDOMImplementationImpl";
    private static final String COUNTER = "docAndDoctypeCounter";

    @Override
    public @Nullable Object save() {
        return Jvm.isInitialized("java.xml", OWNER) ? Jvm.get(singleton(), COUNTER) : null;
    }

    @Override
    public void restore(Object saved) {
        Jvm.set(singleton(), COUNTER, saved);
    }

    private static Object singleton() {
        return requireNonNull(Jvm.read(Jvm.field(Jvm.type(OWNER), "singleton"), null));
    }
}
