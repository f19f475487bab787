package vmpi.node;

import java.io.IOException;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.control.ControlLink;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.os.ProcessTree;

/** One incarnation of a rank: its processes, and the link to its JVM. */
final class RankProcess {
    private final ProcessTree tree;
    private @Nullable ControlLink<Report, Notice> link;

    RankProcess(ProcessTree tree) {
        this.tree = tree;
    }

    ProcessTree tree() {
        return tree;
    }

    boolean isConnected() {
        return link != null;
    }

    void connect(ControlLink<Report, Notice> link, long pid) {
        this.link = link;
        tree.setJvm(pid);
    }

    /** Hands over the reports that have arrived. Returns true if the JVM has now gone. */
    boolean receive(Consumer<Report> handler) {
        ControlLink<Report, Notice> current = link;
        if (current == null) {
            return false;
        }
        try {
            for (Report report; (report = current.receive()) != null; ) {
                handler.accept(report);
            }
            current.flush();
            return false;
        } catch (IOException gone) {
            current.close();
            link = null;
            return true;
        }
    }

    void send(Notice notice) {
        if (link != null) {
            link.send(notice);
            link.flush();
        }
    }

    /** Returns the exit status once neither the process nor its JVM can act any more. */
    OptionalInt advance(long nowNs) {
        OptionalInt status = tree.advance(nowNs);
        if (status.isEmpty() || link != null) {
            return OptionalInt.empty();
        }
        tree.release();
        return status;
    }
}
