package vmpi.vprotocol.capture.strand;

import java.util.concurrent.locks.LockSupport;

/** All that a protocol may do with one of the program's threads. */
public final class ThreadHandle {
    final Thread thread = Thread.currentThread();

    ThreadHandle() {}

    @SuppressWarnings("ReferenceEquality")
    public boolean isCurrent() {
        return thread == Thread.currentThread();
    }

    public boolean isAlive() {
        return thread.isAlive();
    }

    public void wake() {
        LockSupport.unpark(thread);
    }

    /** Its name, in quotes. */
    @Override
    public String toString() {
        return '"' + thread.getName() + '"';
    }
}
