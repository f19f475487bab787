package vmpi.vprotocol.job;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import vmpi.memory.FileRemoval;
import vmpi.vprotocol.undo.Folders;

/**
 * One restart of the whole job, in {@code earlier/NUMBER}: how far it has got, and the logs as they were before it. Those
 * are hard links, apart from the small files that are written in place.
 *
 * @param number also names its undo of the program's files
 * @param checkpoints the one that each rank restarts from; none for the top
 * @param intervals the same point in the undo logs
 * @param calls how many all ranks together had finished before it
 * @param redoHosts how many hosts keep what its undo has destroyed; {@link #NOT_KEPT} if it cannot be taken back
 */
record RestartBackup(
        Path folder, long number, List<Long> checkpoints, List<Long> intervals, long calls, int redoHosts) {
    /** Each can be done again from its start. */
    enum Phase {
        /** The program's files are being put back. */
        UNDOING,
        /** The logs are being cut back or erased. */
        CUTTING,
        /** The restart is complete. */
        RUNNING,
        /** It is being taken back: what has run since is being undone. */
        RETURNING,
        /** The files are being made as they were before the restart. */
        REDOING,
        /** The logs are. */
        RESTORING
    }

    static final int NOT_KEPT = -1;

    private static final String FOLDER = "earlier";
    private static final String RECORD = "restart.properties";
    private static final String UNFINISHED = ".new";
    private static final String FORMAT = "1";

    static RestartBackup in(
            Path jobFolder, long number, List<Long> checkpoints, List<Long> intervals, long calls, int redoHosts) {
        return new RestartBackup(
                jobFolder.resolve(FOLDER).resolve(Long.toString(number)),
                number,
                checkpoints,
                intervals,
                calls,
                redoHosts);
    }

    /** Those in a job's folder, oldest first. What a kill has left of others is removed. */
    static List<RestartBackup> all(Path jobFolder) throws IOException {
        List<RestartBackup> all = new ArrayList<>();
        for (Path folder : Folders.list(jobFolder.resolve(FOLDER))) {
            if (Files.exists(folder.resolve(RECORD))) {
                all.add(read(folder));
            } else {
                FileRemoval.delete(folder);
            }
        }
        all.sort(Comparator.comparingLong(RestartBackup::number));
        return all;
    }

    static boolean existIn(Path jobFolder) {
        return Files.exists(jobFolder.resolve(FOLDER));
    }

    static void removeAll(Path jobFolder) throws IOException {
        for (RestartBackup each : all(jobFolder)) {
            each.remove();
        }
        Files.deleteIfExists(jobFolder.resolve(FOLDER));
    }

    boolean isKept() {
        return redoHosts != NOT_KEPT;
    }

    /** Makes the folder, which counts from the last step on. */
    void create(int ranks) throws IOException {
        Files.createDirectories(folder);
        for (int rank = 0; isKept() && rank < ranks; rank++) {
            RankFolders.duplicate(jobFolder(), folder, rank, !checkpoints.isEmpty());
        }
        enter(Phase.UNDOING);
        Folders.force(folder.resolveSibling("."));
        Folders.force(jobFolder());
    }

    /** The job's folder must have no logs. */
    void restoreLogs(int ranks) throws IOException {
        for (int rank = 0; rank < ranks; rank++) {
            RankFolders.duplicate(folder, jobFolder(), rank, false);
        }
    }

    Phase phase() throws IOException {
        return Phase.valueOf(load(folder).getProperty("phase"));
    }

    void enter(Phase phase) throws IOException {
        Properties properties = new Properties();
        properties.setProperty("format", FORMAT);
        properties.setProperty("phase", phase.name());
        properties.setProperty("checkpoints", join(checkpoints));
        properties.setProperty("intervals", join(intervals));
        properties.setProperty("calls", Long.toString(calls));
        properties.setProperty("redo.hosts", Integer.toString(redoHosts));
        Path unfinished = folder.resolve(RECORD + UNFINISHED);
        try (OutputStream out = Files.newOutputStream(unfinished)) {
            properties.store(out, null);
        }
        Folders.commit(unfinished, folder.resolve(RECORD));
    }

    void remove() throws IOException {
        Files.delete(folder.resolve(RECORD));
        Folders.force(folder);
        FileRemoval.delete(folder);
    }

    private Path jobFolder() {
        return folder.resolve("../..").normalize();
    }

    private static RestartBackup read(Path folder) throws IOException {
        Properties properties = load(folder);
        try {
            return new RestartBackup(
                    folder,
                    Long.parseLong(folder.getFileName().toString()),
                    split(properties.getProperty("checkpoints", "")),
                    split(properties.getProperty("intervals", "")),
                    Long.parseLong(properties.getProperty("calls")),
                    Integer.parseInt(properties.getProperty("redo.hosts")));
        } catch (NumberFormatException e) {
            throw new IOException(folder.resolve(RECORD) + " is damaged", e);
        }
    }

    private static Properties load(Path folder) throws IOException {
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(folder.resolve(RECORD))) {
            properties.load(in);
        }
        if (!FORMAT.equals(properties.getProperty("format"))) {
            throw new IOException(folder.resolve(RECORD) + " has an unknown format");
        }
        return properties;
    }

    private static String join(List<Long> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    private static List<Long> split(String text) {
        return text.isEmpty()
                ? List.of()
                : Stream.of(text.split(",", -1)).map(Long::valueOf).toList();
    }
}
