package vmpi.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import vmpi.memory.FileRemoval;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.undo.Folders;

/**
 * The sets of logs in a {@link GatherFolder}. Each is written as {@code saved/N.new}, and counts from when that is renamed. Links
 * at the top of the folder lead into the newest, so that it reads like any job's. A folder that has logs at its top instead is
 * its own one set. Any thread may use it.
 */
public final class SavedSets {
    private static final String UNFINISHED = ".new";
    private static final String NEWEST = "newest";

    /** An empty file in a set that has only checkpoints, with what they need. */
    private static final String CHECKPOINTS_ONLY = "checkpoints-only";

    private static final Pattern LINKED = Pattern.compile("rank-\\d+|mpirun|" + JobFolder.GOES_WITH_LOGS.pattern());

    private final Path folder;
    private final Path saved;

    SavedSets(Path folder, Path saved) {
        this.folder = folder;
        this.saved = saved;
    }

    /** Newest first. */
    public synchronized List<Path> all() throws IOException {
        List<Path> numbered = Folders.list(saved).stream()
                .filter(set -> name(set).matches("\\d{1,18}"))
                .sorted(Comparator.comparingLong(set -> -Long.parseLong(name(set))))
                .toList();
        return numbered.isEmpty() && Files.isDirectory(folder.resolve("rank-0"), LinkOption.NOFOLLOW_LINKS)
                ? List.of(folder)
                : numbered;
    }

    public static boolean hasOnlyCheckpoints(Path set) {
        return Files.exists(set.resolve(CHECKPOINTS_ONLY));
    }

    /** A new, empty set, which does not count yet. */
    public Path begin() throws IOException {
        return Files.createTempDirectory(saved, "set" + UNFINISHED);
    }

    /** Makes a set the newest. The last set of checkpoints stays beside one that has whole logs, in case a replay of those fails. */
    public synchronized void commit(Path draft, boolean onlyCheckpoints) throws IOException {
        if (onlyCheckpoints) {
            Files.createFile(draft.resolve(CHECKPOINTS_ONLY));
        }
        keepRecordOfFormatOneOutput(draft);
        Folders.force(draft);
        List<Path> older = all().stream().filter(set -> !set.equals(folder)).toList();
        Files.move(
                draft,
                saved.resolve(String.valueOf(older.isEmpty() ? 1 : Long.parseLong(name(older.get(0))) + 1)),
                StandardCopyOption.ATOMIC_MOVE);
        Folders.force(saved);
        link();
        remove(older.stream()
                .filter(set -> onlyCheckpoints || !hasOnlyCheckpoints(set))
                .toList());
    }

    /** Each goes in one step. */
    public synchronized void remove(List<Path> sets) throws IOException {
        for (Path set : sets) {
            if (set.equals(folder)) {
                for (Path entry : linkedIn(folder)) {
                    FileRemoval.delete(entry);
                }
            } else {
                FileRemoval.delete(Files.move(set, begin(), StandardCopyOption.ATOMIC_MOVE));
            }
        }
        link();
    }

    /** Removes what a kill has left. No set may be under way. */
    void tidy() throws IOException {
        for (Path entry : Folders.list(saved)) {
            if (name(entry).contains(UNFINISHED)) {
                FileRemoval.deleteQuietly(entry);
            }
        }
        link();
    }

    private void link() throws IOException {
        Path newest = all().stream().findFirst().orElse(null);
        if (folder.equals(newest)) {
            return;
        }
        if (newest != null) {
            Path next = saved.resolve(NEWEST + UNFINISHED);
            Files.deleteIfExists(next);
            Files.move(
                    Files.createSymbolicLink(next, newest.getFileName()),
                    saved.resolve(NEWEST),
                    StandardCopyOption.ATOMIC_MOVE);
        }
        for (Path entry : linkedIn(folder)) {
            if (newest == null || !Files.isSymbolicLink(entry) || !Files.exists(entry)) {
                FileRemoval.delete(entry);
            }
        }
        for (Path entry : newest == null ? List.<Path>of() : linkedIn(newest)) {
            if (!Files.isSymbolicLink(folder.resolve(name(entry)))) {
                Files.createSymbolicLink(
                        folder.resolve(name(entry)),
                        folder.relativize(saved).resolve(NEWEST).resolve(name(entry)));
            }
        }
    }

    /** Format 1 keeps that among the ranks' logs. */
    private void keepRecordOfFormatOneOutput(Path draft) throws IOException {
        for (Path rank : linkedIn(draft)) {
            for (Path file : Files.isDirectory(rank) ? Folders.list(folder.resolve(name(rank))) : List.<Path>of()) {
                if (name(file).endsWith(JobLogs.LAUNCHERS)) {
                    Folders.link(file, rank.resolve(name(file)));
                }
            }
        }
    }

    private static List<Path> linkedIn(Path set) throws IOException {
        return Folders.list(set).stream()
                .filter(entry -> LINKED.matcher(name(entry)).matches())
                .toList();
    }

    private static String name(Path path) {
        return path.getFileName().toString();
    }
}
