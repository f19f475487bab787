package vmpi.vprotocol.classes;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import vmpi.control.Supervisor;
import vmpi.error.Surroundings;

/**
 * Holds a process to the class files that its predecessors have loaded. One that has changed or gone stops the job: the
 * logs and checkpoints belong to the old program. An offline replay only warns. Any thread may use it.
 */
final class ClassChanges {
    private final int rank;
    private final Supervisor supervisor;
    private final ClassList known;
    private final Consumer<String[]> keeper;

    /** {@code keeper} is given the lines to add to the list. */
    ClassChanges(int rank, Supervisor supervisor, ClassList known, Consumer<String[]> keeper) {
        this.rank = rank;
        this.supervisor = supervisor;
        this.known = known;
        this.keeper = keeper;
    }

    /** Looks at every listed file, also at those that this process will load late or never. Comes before {@code main}. */
    void checkAll() {
        List<ClassFile> changed = new ArrayList<>();
        List<ClassFile> missing = new ArrayList<>();
        for (ClassFile file : known.files()) {
            OptionalLong found = checksum(file);
            if (found.isEmpty() && known.checksum(file).isPresent()) {
                missing.add(file);
            } else if (found.isPresent() && !admit(file, found.getAsLong())) {
                changed.add(file);
            }
        }
        object(missing, "is missing");
        onChanged(changed);
    }

    /** A class is about to be defined. */
    void check(ClassFile file) {
        try {
            OptionalLong found = file.checksum();
            if (found.isPresent() && !admit(file, found.getAsLong()) && !supervisor.isOfflineReplay()) {
                onChanged(List.of(file));
            }
        } catch (IOException e) {
            // The JVM has just read it, so the job can go on. A later process will list it.
        }
    }

    void onChanged(List<ClassFile> files) {
        object(files, "has changed");
    }

    /** Lists the file unless it is listed. Returns false if it is, with other contents. */
    private synchronized boolean admit(ClassFile file, long checksum) {
        OptionalLong expected = known.checksum(file);
        if (expected.isEmpty()) {
            known.put(file, checksum);
            keeper.accept(new String[] {ClassList.line(file, checksum)});
        }
        return expected.orElse(checksum) == checksum;
    }

    private void object(List<ClassFile> files, String fault) {
        if (files.isEmpty()) {
            return;
        }
        String finding = "the class file of " + files.get(0) + " " + fault
                + (files.size() > 1 ? ", like " + (files.size() - 1) + " more" : "") + ", and rank " + rank
                + " has run the old one.";
        if (supervisor.isOfflineReplay()) {
            supervisor.warn("warning: " + finding + " Its replay goes on, and may take another path.");
        } else {
            throw supervisor.refuse(
                    finding + "\nThe job stops, with its logs and checkpoints as they are. Put the old "
                            + "classes back and resume it. If the change is meant, give --accept-changed-classes beside --resume.");
        }
    }

    private static OptionalLong checksum(ClassFile file) {
        try {
            return file.checksum();
        } catch (IOException e) {
            throw Surroundings.fault("cannot read the class file of " + file, e);
        }
    }
}
