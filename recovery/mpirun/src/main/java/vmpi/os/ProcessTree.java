package vmpi.os;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;

/** A process and all that it starts, which end together. It is a JVM, or a script that runs one. One thread calls it. */
public final class ProcessTree {
    /** When a job fails, its other ranks get this long to print why, and then this long for their shutdown hooks. */
    private static final long GRACE_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long HOOKS_NS = TimeUnit.SECONDS.toNanos(1);

    private enum State {
        RUNNING,
        IN_GRACE_PERIOD,
        SENT_SIGTERM,
        KILLED
    }

    private final Process root;
    private final Watchdog watchdog;
    private Optional<ProcessHandle> jvm = Optional.empty();
    private State state = State.RUNNING;
    private long terminatedNs;

    /** Starts the command as the leader of a process group, which the watchdog kills if this JVM dies. */
    public ProcessTree(ProcessBuilder command, Watchdog watchdog) throws IOException {
        this.root = ProcessGroups.inOwnGroup(command).start();
        this.watchdog = watchdog;
        watchdog.watch(root.pid());
    }

    /** The process that was started, for its pipes. */
    public Process root() {
        return root;
    }

    /** Names the JVM that the tree runs now. It is the one that gets SIGTERM, and is killed even if it has left the group. */
    public void setJvm(long pid) {
        jvm = ProcessHandle.of(pid);
    }

    /** Whether it has been terminated or killed, or its root has ended. */
    public boolean isEnding() {
        return state != State.RUNNING;
    }

    /** Gives it a moment, then sends SIGTERM, and then kills it, as long as {@link #advance} is called. */
    public void terminate(long nowNs) {
        if (state == State.RUNNING) {
            state = State.IN_GRACE_PERIOD;
            terminatedNs = nowNs;
        }
    }

    /** A script is killed before its JVM, so that it prints nothing about that JVM's death. */
    public void kill() {
        if (state != State.KILLED) {
            state = State.KILLED;
            List<ProcessHandle> descendants =
                    root.isAlive() ? root.descendants().toList() : List.of();
            root.toHandle().destroyForcibly();
            jvm.ifPresent(ProcessHandle::destroyForcibly);
            descendants.forEach(ProcessHandle::destroyForcibly);
            watchdog.signal("KILL", -root.pid());
        }
    }

    /** {@code QUIT} makes a JVM print its threads, and would end a script. Any other goes to the whole group. */
    public void signal(String name) {
        if (!name.equals("QUIT")) {
            watchdog.signal(name, -root.pid());
        } else {
            jvm.filter(ProcessHandle::isAlive).ifPresent(process -> watchdog.signal(name, process.pid()));
        }
    }

    /** Takes the next step of a termination. Once the root has ended, kills the rest and returns the root's exit status. */
    public OptionalInt advance(long nowNs) {
        if (!root.isAlive()) {
            kill();
            return OptionalInt.of(root.exitValue());
        } else if (state == State.IN_GRACE_PERIOD && nowNs - terminatedNs > GRACE_NS) {
            state = State.SENT_SIGTERM;
            jvm.filter(ProcessHandle::isAlive).orElse(root.toHandle()).destroy();
        } else if (state == State.SENT_SIGTERM && nowNs - terminatedNs > GRACE_NS + HOOKS_NS) {
            kill();
        }
        return OptionalInt.empty();
    }

    /** Call it once, after the end: the number of the group may then be given to another. */
    public void release() {
        watchdog.forget(root.pid());
    }
}
