package vmpi.node;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.control.ControlLink;
import vmpi.control.Notice;
import vmpi.control.Report;

/** One incarnation of a rank: its process, all that this has started, and the link to its JVM. */
final class RankProcess {
    /** When a job fails, its other ranks get this long to print why, and then this long for their shutdown hooks. */
    private static final long GRACE_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long HOOKS_NS = TimeUnit.SECONDS.toNanos(1);

    private enum Fate {
        NONE,
        CONDEMNED,
        ASKED,
        KILLED
    }

    private final Process process;
    private final Watchdog watchdog;
    private @Nullable ControlLink<Report, Notice> link;
    private Optional<ProcessHandle> jvm = Optional.empty();
    private Fate fate = Fate.NONE;
    private long fateNs;

    RankProcess(Process process, Watchdog watchdog) {
        this.process = process;
        this.watchdog = watchdog;

        watchdog.watch(process.pid());
    }

    boolean isConnected() {
        return link != null;
    }

    boolean isCondemned() {
        return fate != Fate.NONE;
    }

    void connect(ControlLink<Report, Notice> link, long pid) {
        this.link = link;
        this.jvm = ProcessHandle.of(pid);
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

    OutputStream input() {
        return process.getOutputStream();
    }

    void terminate(long nowNs) {
        if (fate == Fate.NONE) {
            fate = Fate.CONDEMNED;
            fateNs = nowNs;
        }
    }

    /** A script dies before its JVM, so that it makes no remark about that. */
    void kill() {
        if (fate != Fate.KILLED) {
            fate = Fate.KILLED;
            List<ProcessHandle> descendants =
                    process.isAlive() ? process.descendants().toList() : List.of();
            process.toHandle().destroyForcibly();
            jvm.ifPresent(ProcessHandle::destroyForcibly);
            descendants.forEach(ProcessHandle::destroyForcibly);
            watchdog.kill(process.pid());
        }
    }

    /** Carries a termination on. Returns the exit status once neither the process nor its JVM can act any more. */
    OptionalInt advance(long nowNs) {
        if (!process.isAlive()) {
            kill();
            if (link == null) {
                watchdog.forget(process.pid());
                return OptionalInt.of(process.exitValue());
            }
        } else if (fate == Fate.CONDEMNED && nowNs - fateNs > GRACE_NS) {
            fate = Fate.ASKED;
            jvm.filter(ProcessHandle::isAlive).orElse(process.toHandle()).destroy();
        } else if (fate == Fate.ASKED && nowNs - fateNs > GRACE_NS + HOOKS_NS) {
            kill();
        }
        return OptionalInt.empty();
    }
}
