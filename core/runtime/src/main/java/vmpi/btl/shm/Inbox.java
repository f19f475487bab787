package vmpi.btl.shm;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The folder in which rings to one rank wait to be picked up. A ring's name gives its sender and the incarnations at
 * both ends. It appears under that name once it is whole, and is unlinked once it is mapped, or can never be.
 */
final class Inbox {
    record RingName(int sender, int senderIncarnation, int receiverIncarnation) {
        static RingName parse(String name) {
            String[] parts = name.split("-", -1);
            return new RingName(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
        }

        @Override
        public String toString() {
            return sender + "-" + senderIncarnation + "-" + receiverIncarnation;
        }
    }

    private static final String UNFINISHED = "new-";

    private final Path folder;

    Inbox(Path sharedMemory, int receiver) {
        folder = sharedMemory.resolve("to-" + receiver);
        folder.toFile().mkdir();
    }

    Path unfinished(RingName ring) {
        return folder.resolve(UNFINISHED + ring);
    }

    Path path(RingName ring) {
        return folder.resolve(ring.toString());
    }

    void publish(RingName ring) {
        try {
            Files.move(unfinished(ring), path(ring));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<RingName> waiting() {
        List<RingName> rings = new ArrayList<>();
        for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            if (!file.getName().startsWith(UNFINISHED)) {
                rings.add(RingName.parse(file.getName()));
            }
        }
        return rings;
    }

    void remove(RingName ring) {
        path(ring).toFile().delete();
    }
}
