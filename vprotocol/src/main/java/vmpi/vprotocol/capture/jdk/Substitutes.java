package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.SyncFailedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does the work of the JDK's public natives, through those of its channels. Any class may call a public one, so it is
 * not its calls that are hooked: it is itself replaced, and then gone.
 */
final class Substitutes {
    private final Site size;
    private final Site seek;
    private final Site resize;
    private final Site force;

    Substitutes(List<Site> sites) {
        size = ofChannels(sites, Operation.SIZE);
        seek = ofChannels(sites, Operation.SEEK);
        resize = ofChannels(sites, Operation.RESIZE);
        force = ofChannels(sites, Operation.FORCE);
    }

    static boolean exists(Operation operation) {
        return operation == Operation.SIZE
                || operation == Operation.POSITION
                || operation == Operation.RESIZE
                || operation == Operation.FORCE;
    }

    @Nullable
    Object call(Site site, @Nullable Object[] values) throws Exception {
        FileDescriptor file = requireNonNull(Internals.descriptorOf(values[0]));
        if (site.operation == Operation.FORCE) {
            sync(file);
            return null;
        } else if (!file.valid()) {
            throw new IOException("Stream Closed");
        } else if (site.operation == Operation.RESIZE) {
            setLength(file, DataCalls.number(values, 1));
            return null;
        }
        return site.operation == Operation.SIZE ? size.invoke(file) : seek.invoke(file, -1L);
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

    private static Site ofChannels(List<Site> sites, Operation operation) {
        for (Site site : sites) {
            if (site.operation == operation
                    && site.method().getDeclaringClass().getName().startsWith("sun.nio.ch.")) {
                return site;
            }
        }
        throw new NoSuchMethodError("a channel's native for " + operation);
    }
}
