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
    }

    private static final class Descriptors extends Without {
        Descriptors() {
            super("java.io.FileDescriptor", "cleanup");
        }

        @Override
        public @Nullable Object stateOf(Object object) {
            FileDescriptor descriptor = (FileDescriptor) object;
            if (!descriptor.valid()) {
                return null;
            }
            OpenFile file = FileHooks.fileOf(descriptor);
            if (file == null) {
                throw new Obstacle("it holds an open socket, pipe, device or jar");
            }
            file.obstacleToImage().ifPresent(obstacle -> {
                throw new Obstacle(obstacle);
            });
            return file.describeForImage();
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
