package vmpi.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import vmpi.control.Notice;
import vmpi.error.Surroundings;
import vmpi.vprotocol.classes.ClassList;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The lines of each rank's {@link ClassList}. They are kept in the {@link JobHistory}, apart from the ranks' logs, so that
 * they outlast a lost host and a restart of the whole job.
 */
public final class ClassLists {
    private static final String UNNOTICED = "a changed class file may go unnoticed, since ";

    private final HistoryAppender history;
    private final Path folder;
    private final long sinceMs = System.currentTimeMillis();
    private final Map<Integer, List<String>> lines = new HashMap<>();

    ClassLists(HistoryAppender history, Path folder) {
        this.history = history;
        this.folder = folder;
    }

    /** For an offline replay, which leaves the folder as it is. */
    public static Notice.Classes read(Path folder, int peer, Consumer<String> warnings) {
        List<String> found = new ArrayList<>();
        try {
            JobHistory.forEach(folder, entry -> {
                if (entry.kind() == JobHistory.Entry.CLASSES && entry.rank() == peer) {
                    entry.text().lines().forEach(found::add);
                }
            });
        } catch (DamagedLogException e) {
            warnings.accept(UNNOTICED + e.getMessage() + ".");
        } catch (IOException e) {
            throw Surroundings.fault("cannot read " + folder, e);
        }
        return new Notice.Classes(found.toArray(String[]::new), System.currentTimeMillis());
    }

    public Notice.Classes answer(int peer) {
        return new Notice.Classes(lines.getOrDefault(peer, List.of()).toArray(String[]::new), sinceMs);
    }

    /** A full disk must not end the job, so that is only a warning. */
    public void append(int peer, String[] added, Consumer<String> warnings) {
        JobHistory.Entry entry = JobHistory.Entry.classes(peer, String.join("\n", added));
        remember(entry);
        try {
            history.append(entry);
        } catch (IOException e) {
            warnings.accept(UNNOTICED + folder + " cannot be written: " + Surroundings.reason(e) + ".");
        }
        history.takeDamage().ifPresent(damage -> warnings.accept(UNNOTICED + damage + "."));
    }

    /** Makes the class files that the ranks find next their reference. */
    public void acceptChanges(int peers) throws IOException {
        for (int peer = 0; peer < peers; peer++) {
            JobHistory.Entry entry = JobHistory.Entry.classes(peer, ClassList.ACCEPTED);
            history.append(entry);
            remember(entry);
        }
        history.force();
    }

    /** Most ranks load the same classes, so equal lines are shared. */
    void remember(JobHistory.Entry entry) {
        if (entry.kind() == JobHistory.Entry.CLASSES) {
            List<String> ofRank = lines.computeIfAbsent(entry.rank(), rank -> new ArrayList<>());
            entry.text().lines().map(String::intern).forEach(ofRank::add);
        }
    }
}
