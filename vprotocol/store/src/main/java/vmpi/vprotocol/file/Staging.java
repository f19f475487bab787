package vmpi.vprotocol.file;

/** When a process writes a segment to a {@link StagedFile}, so as not to wait for Chronicle to load. */
enum Staging {
    NEVER,
    /** Until a thread of its own has loaded Chronicle, and again once the archive is being trimmed. */
    WHILE_LOADING,
    /** Always. The segment moves into its queue when the archive is settled. */
    UNTIL_SETTLED
}
