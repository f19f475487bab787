package vmpi.vprotocol.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import vmpi.memory.FileRemoval;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.undo.Folders;

/** Gives one rank's logs a second place on the same disk, at little cost. */
public final class RankFolders {
    private RankFolders() {}

    /**
     * Segments and checkpoints are never written again, so they are linked.
     *
     * @param from a job's folder, as is {@code to}, which must have no logs of the rank
     * @param bothStay whether to copy the mapped files, so that a write to one set leaves the other as it is
     */
    public static void duplicate(Path from, Path to, int rank, boolean bothStay) throws IOException {
        duplicate(from, to, rank, bothStay, "");
    }

    /** Gives a rank in one folder the undo log that it has in another. */
    public static void replaceUndoLog(Path from, Path to, int rank) throws IOException {
        for (Path item : Folders.list(to.resolve("rank-" + rank))) {
            if (item.getFileName().toString().startsWith(Journal.UNDO.fileName())) {
                FileRemoval.delete(item);
            }
        }
        duplicate(from, to, rank, true, Journal.UNDO.fileName());
    }

    private static void duplicate(Path from, Path to, int rank, boolean bothStay, String prefix) throws IOException {
        String name = "rank-" + rank;
        Path target = Files.createDirectories(to.resolve(name));
        for (Path item : Folders.list(from.resolve(name))) {
            String itemName = item.getFileName().toString();
            Path twin = target.resolve(itemName);
            if (!itemName.startsWith(prefix) || itemName.endsWith(JobLogs.LAUNCHERS) || itemName.endsWith(".new")) {
                continue;
            }
            if (bothStay && Files.isRegularFile(item) && !itemName.startsWith("checkpoint-")) {
                Folders.force(Files.copy(item, twin));
            } else {
                Folders.link(item, twin);
            }
        }
        Folders.force(target);
    }
}
