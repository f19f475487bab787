package vmpi.btl.shm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import vmpi.error.Surroundings;
import vmpi.memory.UninterruptibleFiles;

/**
 * The folder in which new rings to one rank wait to be picked up. A ring's name gives its sender and the incarnations
 * at both ends. It gets that name once it is initialised, and is unlinked once the receiver has mapped it or has been
 * replaced.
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
            throw Surroundings.fault("cannot rename shared memory in " + folder, e);
        }
    }

    List<RingName> waiting() {
        List<RingName> rings = new ArrayList<>();
        try {
            for (String name : UninterruptibleFiles.names(folder)) {
                if (!name.startsWith(UNFINISHED)) {
                    rings.add(RingName.parse(name));
                }
            }
        } catch (IOException e) {
            throw Surroundings.fault("cannot list shared memory in " + folder, e);
        }
        return rings;
    }

    void remove(RingName ring) {
        path(ring).toFile().delete();
    }
}
