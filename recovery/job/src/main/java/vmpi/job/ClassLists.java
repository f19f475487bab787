package vmpi.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import vmpi.control.Notice;
import vmpi.error.Surroundings;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.classes.ClassList;

/**
 * The files {@code rank-N.classes}, each the lines of a {@link ClassList}. {@code mpirun} keeps them, apart from the logs,
 * so that they outlast a lost host and a restart of the whole job.
 */
public final class ClassLists {
    private final Path folder;
    private final long sinceMs = System.currentTimeMillis();

    public ClassLists(Path jobFolder) {
        this.folder = jobFolder;
    }

    public Notice.Classes answer(int peer) {
        List<String> lines = new ArrayList<>();
        try {
            TextFiles.forEachLine(file(peer), lines::add);
        } catch (IOException e) {
            throw Surroundings.fault("cannot read " + file(peer), e);
        }
        return new Notice.Classes(lines.toArray(String[]::new), sinceMs);
    }

    /** A full disk must not end the job, so that is only a warning. */
    public void append(int peer, String[] lines, Consumer<String> warnings) {
        try {
            TextFiles.append(file(peer), String.join("\n", lines));
        } catch (IOException e) {
            warnings.accept("a changed class file may go unnoticed, since " + folder + " cannot be written: "
                    + Surroundings.reason(e) + ".");
        }
    }

    /** Makes the class files that the ranks find next their reference. */
    public void acceptChanges(int peers) throws IOException {
        for (int peer = 0; peer < peers; peer++) {
            // The empty line ends one that a power cut has torn.
            TextFiles.append(file(peer), "\n" + ClassList.ACCEPTED);
            UninterruptibleFiles.force(file(peer));
        }
    }

    private Path file(int peer) {
        return folder.resolve("rank-" + peer + ".classes");
    }
}
