package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.SyncFailedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Implements the JDK's public file natives through those of its channels. Any class may call a public native, so its
 * callers cannot all be hooked. The native itself is replaced, and can then no longer be called.
 */
final class Substitutes {
    private final HookSite size;
    private final HookSite seek;
    private final HookSite resize;
    private final HookSite force;

    Substitutes(List<HookSite> sites) {
        size = ofChannels(sites, FileOperation.SIZE);
        seek = ofChannels(sites, FileOperation.SEEK);
        resize = ofChannels(sites, FileOperation.RESIZE);
        force = ofChannels(sites, FileOperation.FORCE);
    }

    static boolean exists(FileOperation operation) {
        return operation == FileOperation.SIZE
                || operation == FileOperation.POSITION
                || operation == FileOperation.RESIZE
                || operation == FileOperation.FORCE;
    }

    @Nullable
    Object call(HookSite site, @Nullable Object[] values) throws Exception {
        FileDescriptor file = requireNonNull(Internals.descriptorOf(values[0]));
        if (site.operation == FileOperation.FORCE) {
            sync(file);
            return null;
        } else if (!file.valid()) {
            throw new IOException("Stream Closed");
        } else if (site.operation == FileOperation.RESIZE) {
            setLength(file, DataCalls.number(values, 1));
            return null;
        }
        return site.operation == FileOperation.SIZE ? size.invoke(file) : seek.invoke(file, -1L);
    }

    private void setLength(FileDescriptor file, long length) throws Exception {
        resize.invoke(file, length);
        if ((Long) requireNonNull(seek.invoke(file, -1L)) > length) {
            seek.invoke(file, length);
        }
    }

    @SuppressWarnings("UnusedException")
    private void sync(FileDescriptor file) throws Exception {
        try {
            force.invoke(file, true);
        } catch (IOException e) {
            throw new SyncFailedException("sync failed");
        }
    }

    private static HookSite ofChannels(List<HookSite> sites, FileOperation operation) {
        for (HookSite site : sites) {
            if (site.operation == operation
                    && site.method().getDeclaringClass().getName().startsWith("sun.nio.ch.")) {
                return site;
            }
        }
        throw new NoSuchMethodError("a channel's native for " + operation);
    }
}
