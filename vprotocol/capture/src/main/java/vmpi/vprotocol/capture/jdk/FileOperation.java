package vmpi.vprotocol.capture.jdk;

/** What a hooked method of the JDK does. */
enum FileOperation {
    // On an open file, which is the first argument.
    READ_BYTE,
    READ_ARRAY,
    READ_MEMORY,
    READ_VECTOR,
    WRITE_BYTE,
    WRITE_ARRAY,
    WRITE_MEMORY,
    WRITE_VECTOR,
    POSITION,
    SEEK,
    SKIP,
    SIZE,
    AVAILABLE,
    RESIZE,
    FORCE,
    IS_REGULAR,
    IS_OTHER,
    LOCK,
    UNLOCK,
    MAP,
    /** It is made on the real file, and not logged. */
    DIRECT,
    DUPLICATE,
    LIST_OPEN_FOLDER,
    CLOSE,

    // On paths, or on several open files.
    OPEN_STREAM,
    OPEN,
    LOOK,
    LIST,
    CREATE,
    DELETE,
    RENAME,
    SET_ATTRIBUTES,
    COPY,
    /** A transfer between channels that bypasses reads and writes. It is declined, so that the JDK uses those. */
    TRANSFER,
    IDENTIFY,
    LIST_FOLDER,
    NEXT_ENTRY,
    END_LISTING,
    TEMPORARY_NAME;

    boolean isOnOpenFile() {
        return compareTo(CLOSE) <= 0;
    }
}
