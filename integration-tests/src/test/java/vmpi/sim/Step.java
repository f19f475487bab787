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
    COMPUTE
}
