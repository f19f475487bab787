package vmpi.vprotocol.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.Archive;
import vmpi.vprotocol.store.DocumentHeader;

/** A document that has been found in a file: which part of the journal it holds, and where; reusable. */
final class Document {
    private final DocumentHeader header = new DocumentHeader();
    private final ByteBuffer headerBytes = ByteBuffer.wrap(header.bytes());
    private long start;
    private long end;
    private long entriesOffset;

    /** Reads the header of the document at {@code offset}. Returns false, and holds nothing, if that is no document. */
    boolean load(FileChannel file, long offset, long length) throws IOException {
        clear();
        if (length <= Long.BYTES || offset + length > file.size()) {
            return false;
        }
        UninterruptibleFiles.read(
                file, headerBytes.clear().limit((int) Math.min(length, DocumentHeader.BYTES)), offset);
        long entriesLength = length - header.length();
        if (header.length() == 0
                || header.position() < 0
                || entriesLength <= 0
                || entriesLength > Archive.MAX_DOCUMENT_BYTES) {
            return false;
        }
        start = header.position();
        end = start + entriesLength;
        entriesOffset = offset + header.length();
        return true;
    }

    void clear() {
        start = 0;
        end = 0;
    }

    DocumentHeader header() {
        return header;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    boolean holds(long position) {
        return start <= position && position < end;
    }

    /** Reads from {@code position}, which it holds, as much as fits. Returns how much that is. */
    int read(FileChannel file, long position, ByteBuffer into) throws IOException {
        int length = (int) Math.min(into.remaining(), end - position);
        UninterruptibleFiles.read(file, into.limit(into.position() + length), entriesOffset + position - start);
        return length;
    }
}
