package vmpi.mca;

import java.util.List;

/**
 * One implementation within a framework (a transport, a protocol, a timer). It is
 * constructed cheaply, selected by name or else by priority, opened through its framework's interface, and closed
 * with whatever that returned.
 */
public interface Component {
    /** The name that selects it, in lower case. */
    String name();

    /** When the user names none, the highest wins. */
    default int priority() {
        return 0;
    }

    /** The strongest level that it supports, given that calls into it never overlap except while one is idle. */
    default ThreadLevel threadLevel() {
        return ThreadLevel.MULTIPLE;
    }

    /** Every setting that it reads. */
    default List<Setting<?>> settings() {
        return List.of();
    }
}
