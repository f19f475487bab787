package vmpi.vprotocol.image.jdk;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** What the program has told its class loader about assertions. Reflection hides these fields. */
final class Assertions implements Global {
    private static final long BY_DEFAULT = UnsafeApi.objectFieldOffset(ClassLoader.class, "defaultAssertionStatus");
    private static final long BY_PACKAGE = UnsafeApi.objectFieldOffset(ClassLoader.class, "packageAssertionStatus");
    private static final long BY_CLASS = UnsafeApi.objectFieldOffset(ClassLoader.class, "classAssertionStatus");

    private final ClassLoader loader = ClassLoader.getSystemClassLoader();

    @Override
    public Object save() {
        return new @Nullable Object[] {
            UnsafeApi.getBoolean(loader, BY_DEFAULT),
            UnsafeApi.getReference(loader, BY_PACKAGE),
            UnsafeApi.getReference(loader, BY_CLASS)
        };
    }

    @Override
    public void restore(Object saved) {
        Object[] parts = (Object[]) saved;
        UnsafeApi.putBoolean(loader, BY_DEFAULT, (Boolean) parts[0]);
        UnsafeApi.putReference(loader, BY_PACKAGE, parts[1]);
        UnsafeApi.putReference(loader, BY_CLASS, parts[2]);
    }
}
