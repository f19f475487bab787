package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.jdk.FileHooks;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** For open files. Streams and channels are copied with what they have buffered, and their descriptors are opened again. */
final class FileAdapters {
    private FileAdapters() {}

    static void addTo(Map<String, Adapter> adapters) {
        new Descriptors().addTo(adapters);
        new Channels().addTo(adapters);
        new Listings().addTo(adapters);
        new OpenFolders().addTo(adapters);
    }

    private static byte[] describe(@Nullable OpenFile file) {
        if (file == null) {
            throw new Obstacle("it holds an open socket, pipe, device or jar");
        }
        file.obstacleToImage().ifPresent(obstacle -> {
            throw new Obstacle(obstacle);
        });
        return file.describeForImage();
    }

    private static boolean isClosed(Object listing) {
        return (Boolean) Jvm.get(listing, "isClosed");
    }

    private static String @Nullable [] restOf(Object listing) {
        long address = (Long) Jvm.get(listing, "dp");
        Obstacle.require(FileHooks.listings().has(address), "it is listing a folder of the system's or the JDK's");
        return FileHooks.listings().rest(address);
    }

    /** A {@code DirectoryStream} goes on with the names that it had yet to give. */
    private static final class Listings extends Without {
        Listings() {
            super("sun.nio.fs.UnixDirectoryStream", "dp");
        }

        @Override
        public @Nullable Object stateOf(Object stream) {
            return isClosed(stream) ? null : restOf(stream);
        }

        @Override
        public void finish(Object stream, Object names) {
            Jvm.set(stream, "dp", FileHooks.listings().resume(null, (String[]) names));
        }
    }

    /** Its state is its folder, and whether its listing has yet to begin. */
    private static final class OpenFolders extends Without {
        OpenFolders() {
            super("sun.nio.fs.UnixSecureDirectoryStream", "dfd");
        }

        @Override
        public @Nullable Object stateOf(Object stream) {
            Object listing = Jvm.get(stream, "ds");
            return isClosed(listing)
                    ? null
                    : new Object[] {
                        describe(FileHooks.fileOf((Integer) Jvm.get(stream, "dfd"))), restOf(listing) == null
                    };
        }

        @Override
        public void finish(Object stream, Object state) {
            Object[] parts = (Object[]) state;
            int descriptor = FileHooks.reopen((byte[]) parts[0]);
            Jvm.set(stream, "dfd", descriptor);
            if ((Boolean) parts[1]) {
                Jvm.set(Jvm.get(stream, "ds"), "dp", FileHooks.listings().resume(FileHooks.fileOf(descriptor), null));
            }
        }
    }

    private static final class Descriptors extends Without {
        Descriptors() {
            super("java.io.FileDescriptor", "cleanup");
        }

        @Override
        public @Nullable Object stateOf(Object object) {
            FileDescriptor descriptor = (FileDescriptor) object;
            return descriptor.valid() ? describe(FileHooks.fileOf(descriptor)) : null;
        }

        @Override
        public void finish(Object descriptor, Object state) {
            FileHooks.reopen((FileDescriptor) descriptor, (byte[]) state);
        }
    }

    /**
     * A lock dies with its process, and another may have had it since. That does not matter for the one with which {@code
     * java.util.logging} reserves the name of its file, which is taken again.
     */
    private static final class Channels extends Without {
        Channels() {
            super("sun.nio.ch.FileChannelImpl", "fileLockTable");
        }

        @Override
        public @Nullable Object stateOf(Object channel) {
            OpenFile file = FileHooks.fileOf((FileDescriptor) Jvm.get(channel, "fd"));
            if (file == null || !file.isLocked()) {
                return null;
            }
            Obstacle.require(file.name().path().toString().endsWith(".lck"), "it holds a lock on " + file.name());
            return true;
        }

        @Override
        public void start(Object channel, Object locked) {
            requireNonNull(FileHooks.fileOf((FileDescriptor) Jvm.get(channel, "fd")))
                    .lockWholeAgain();
        }
    }
}
