package vmpi.sim;

/** What a process is about to do at a point where it may be killed, or lose the processor. */
enum Step {
    LOAD,
    STORE,
    MAP,
    START_SEGMENT,
    APPEND_BLOCK,
    READ_BLOCK,
    DISCARD,
    FORCE,
    WRITE_BLOB,
    COMMIT_BLOB,
    READ_BLOB,
    DELETE,
    SEND,
    POLL,
    RESET,
    REPORT,
    IDLE,
    COMPUTE,
    /** Just before a real change to a file or a folder. */
    CHANGE_FILE,
    /** Inside a write, between two pages. */
    NEXT_PAGE,
    /** Just after a change. */
    FILE_CHANGED
}
