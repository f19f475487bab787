package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.jvm.Jvm;

/** Whether and where {@code ImageIO} makes temporary files. It goes by name, since a JDK may lack that module. */
final class ImageIoCache implements Global {
    private static final String IMAGE_IO = "javax.imageio.ImageIO";

    @Override
    public @Nullable Object save() {
        if (!Jvm.isInitialized("java.desktop", IMAGE_IO)) {
            return null;
        }
        return new @Nullable Object[] {call("getUseCache"), call("getCacheDirectory")};
    }

    /** The folder is set behind the back of the method that would look for it. */
    @Override
    public void restore(Object saved) {
        Object[] parts = (Object[]) saved;
        Object cache = requireNonNull(call("getCacheInfo"));
        Jvm.set(cache, "useCache", parts[0]);
        Jvm.set(cache, "cacheDirectory", parts[1]);
    }

    private static @Nullable Object call(String method) {
        return Jvm.call(Jvm.type(IMAGE_IO), null, method);
    }
}
