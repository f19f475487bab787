package vmpi.node;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.agrona.CloseHelper;
import vmpi.memory.UninterruptibleFiles;
import vmpi.name.SharedFileNames;

/**
 * Holds the shared-memory file of each process open. systemd removes a user's shared memory at logout, and each name can
 * then be put back as a link to its descriptor, so that ranks find each other's files as before.
 */
final class RankMemories implements AutoCloseable {
    private static final Path DESCRIPTORS =
            Path.of("/proc", String.valueOf(ProcessHandle.current().pid()), "fd");

    private record Held(String name, FileChannel file) {}

    private final Path folder;
    private final Map<Integer, Held> byPeer = new HashMap<>();

    RankMemories(Path folder) {
        this.folder = folder;
    }

    /** A process is about to start. Its predecessor's file goes, once nobody has it mapped. */
    void add(int peer, int incarnation) throws IOException {
        String name = SharedFileNames.of(peer, incarnation);
        Held earlier = byPeer.put(peer, new Held(name, FileChannel.open(folder.resolve(name), CREATE, WRITE)));
        if (earlier != null) {
            Files.deleteIfExists(folder.resolve(earlier.name));
            earlier.file.close();
        }
    }

    /** Gives each file that has lost its name a link in this folder. */
    void link(Path into) throws IOException {
        Map<String, Path> descriptors = new HashMap<>();
        for (String number : UninterruptibleFiles.names(DESCRIPTORS)) {
            try {
                descriptors.put(
                        Files.readSymbolicLink(DESCRIPTORS.resolve(number)).toString(), DESCRIPTORS.resolve(number));
            } catch (IOException closed) {
                // It was none of these.
            }
        }
        Path real = requireNonNull(folder.getParent()).toRealPath().resolve(folder.getFileName());
        for (Held held : byPeer.values()) {
            Path descriptor = descriptors.get(real.resolve(held.name) + " (deleted)");
            if (descriptor != null && !Files.exists(into.resolve(held.name))) {
                Files.createSymbolicLink(into.resolve(held.name), descriptor);
            }
        }
    }

    boolean areAllNamed() {
        return byPeer.values().stream()
                .allMatch(held -> folder.resolve(held.name).toFile().exists());
    }

    @Override
    public void close() {
        byPeer.values().forEach(held -> CloseHelper.quietClose(held.file));
    }
}
