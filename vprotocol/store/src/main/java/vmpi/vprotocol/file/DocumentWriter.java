package vmpi.vprotocol.file;

import org.agrona.DirectBuffer;
import vmpi.vprotocol.store.DocumentHeader;

/** Appends documents to one segment. */
interface DocumentWriter {
    /** As {@link vmpi.vprotocol.store.Archive#append}, from a direct buffer. */
    void append(DocumentHeader header, DirectBuffer entries);

    void close();
}
