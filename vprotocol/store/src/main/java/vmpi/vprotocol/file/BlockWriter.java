package vmpi.vprotocol.file;

import org.agrona.DirectBuffer;

/** Appends blocks to one segment. */
interface BlockWriter {
    /** As {@link vmpi.vprotocol.store.Archive#append}, from a direct buffer. */
    void append(long position, DirectBuffer block, int length);

    void close();
}
