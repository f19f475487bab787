package vmpi.vprotocol.undo;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Finds out, without changing anything, whether targets can be put back without harm to anybody else's work. */
final class Inspection {
    private static final long LOCAL_SLACK_NS = TimeUnit.MILLISECONDS.toNanos(20);

    /** A server stamps a file by its own clock, and only when the client sends what has been written. */
    private static final long NETWORK_SLACK_NS = TimeUnit.MINUTES.toNanos(1);

    private static final Set<String> LOCAL_TYPES =
            Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay", "jimfs");

    private final FileSystem fileSystem;
    private final Map<String, UndoTarget> targets;
    private final KeptFiles keptFiles;
    private final LongSupplier epochNs;

    Inspection(FileSystem fileSystem, Map<String, UndoTarget> targets, KeptFiles keptFiles, LongSupplier epochNs) {
        this.fileSystem = fileSystem;
        this.targets = targets;
        this.keptFiles = keptFiles;
        this.epochNs = epochNs;
    }

    Optional<String> firstObstacle() throws IOException {
        for (UndoTarget target : targets.values()) {
            Path path = fileSystem.getPath(target.path());
            PathState now = PathState.ofReal(path);
            String obstacle = otherWork(target, path, now);
            obstacle = obstacle == null ? missingPart(target, path, now) : obstacle;
            if (obstacle != null) {
                return Optional.of(obstacle);
            }
        }
        return Optional.empty();
    }

    private @Nullable String otherWork(UndoTarget target, Path path, PathState now) throws IOException {
        UndoTarget.Limits limits = target.limits();
        if (now.isFile() && now.size() > limits.size()) {
            return "someone else has written to " + path + ": it has " + now.size() + " bytes, and the job's own "
                    + "changes account for " + limits.size();
        }
        if (now.isFile() && isNewer(path, now, limits.modifiedNs())) {
            return "someone else has changed " + path + ", at " + Instant.ofEpochSecond(0, now.modifiedNs())
                    + ", after the job's last change to it";
        }
        for (Path entry : now.isFolder() && target.replaces(now) ? Folders.list(path) : List.<Path>of()) {
            if (!targets.containsKey(entry.toString())) {
                return "someone else has put " + entry + " into a folder that the job has made";
            }
        }
        return null;
    }

    private @Nullable String missingPart(UndoTarget target, Path path, PathState now) throws IOException {
        KeptLink base = target.base();
        if (base != null && !base.isIntact(PathState.of(keptFiles.find(base)))) {
            return "the old " + path + " was kept as " + keptFiles.find(base) + ", which is gone or has been changed";
        }
        if (target.neededSize() > now.size()) {
            return path + " should still have its first " + target.neededSize() + " bytes, and "
                    + (now.isFile() ? "has only " + now.size() : "is gone");
        }
        if (target.wanted().kind() == PathState.Kind.OTHER && now.kind() != PathState.Kind.OTHER) {
            return path + " was a device, a pipe or a socket, which cannot be made again";
        }
        Path parent = path.getParent();
        if (target.wanted().exists()
                && parent != null
                && !targets.containsKey(parent.toString())
                && !PathState.ofReal(parent).isFolder()) {
            return "the folder that held " + path + " is gone";
        }
        return null;
    }

    /** A modification time in the future was set on purpose, and does not show a later change. */
    private boolean isNewer(Path path, PathState now, long limitNs) throws IOException {
        if (now.modifiedNs() - LOCAL_SLACK_NS <= limitNs) {
            return false;
        }
        long slackNs = LOCAL_TYPES.contains(Files.getFileStore(path).type()) ? LOCAL_SLACK_NS : NETWORK_SLACK_NS;
        long earliestNs = now.modifiedNs() - slackNs;
        return earliestNs > limitNs && earliestNs <= epochNs.getAsLong();
    }
}
