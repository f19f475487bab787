package vmpi.vprotocol.copy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** The part of a {@link Copier} that deals with what never changes once it is written: checkpoints and {@link SentPiece}s. */
final class BlobCopier {
    private final Disk disk;
    private final int rank;
    private final Set<String> held = new HashSet<>();
    private final byte[] piece = new byte[CopyStep.LONGEST_PIECE];

    /** Reads the last part of what {@link Replica#describe} has written. */
    BlobCopier(Disk disk, int rank, DataInput description) throws IOException {
        this.disk = disk;
        this.rank = rank;
        for (int left = description.readInt(); left > 0; left--) {
            held.add(description.readUTF());
        }
    }

    /** The blobs that a rank has on a disk. */
    static List<String> on(Disk disk, int rank) {
        return disk.list(rank).stream()
                .filter(CopyStep.BLOB_NAME.asMatchPredicate())
                .sorted()
                .toList();
    }

    /** How many of the rank's blobs the replica lacks. */
    long countMissing() {
        return on(disk, rank).stream().filter(name -> !held.contains(name)).count();
    }

    void write(String name, DataOutput out) throws IOException {
        if (held.add(name)) {
            begin(name, out);
            try (Blob.Reader blob = disk.open(rank, name)) {
                for (long done = 0, size = blob.size(); done < size; done += piece.length) {
                    int length = (int) Math.min(piece.length, size - done);
                    blob.read(done, ByteBuffer.wrap(piece, 0, length));
                    out.writeByte(CopyStep.PIECE);
                    out.writeInt(length);
                    out.write(piece, 0, length);
                }
            }
        }
    }

    /** Writes what the replica lacks of the payload log, from a position to its end. */
    void writePayloads(JournalReader payloads, long from, DataOutput out) throws IOException {
        long position = from;
        for (SentPiece present : SentPiece.among(held)) {
            writePayloads(payloads, new SentPiece(position, present.from()), out);
            position = Math.max(position, present.to());
        }
        writePayloads(payloads, new SentPiece(position, payloads.end()), out);
    }

    /** Has the replica drop all but these, and the pieces that reach past a position. */
    void writeRetained(List<String> names, long payloadsFrom, DataOutput out) throws IOException {
        Set<String> kept = new TreeSet<>(names);
        SentPiece.among(held).stream().filter(each -> each.to() > payloadsFrom).forEach(each -> kept.add(each.name()));
        held.retainAll(kept);
        out.writeByte(CopyStep.RETAIN);
        out.writeInt(kept.size());
        for (String name : kept) {
            out.writeUTF(name);
        }
    }

    private void writePayloads(JournalReader payloads, SentPiece missing, DataOutput out) throws IOException {
        if (missing.from() < missing.to()) {
            held.add(missing.name());
            begin(missing.name(), out);
            for (long position = missing.from(); position < missing.to(); ) {
                out.writeByte(CopyStep.PIECE);
                position += payloads.copy(position, missing.to(), out);
            }
        }
    }

    private static void begin(String name, DataOutput out) throws IOException {
        out.writeByte(CopyStep.BLOB);
        out.writeUTF(name);
    }
}
