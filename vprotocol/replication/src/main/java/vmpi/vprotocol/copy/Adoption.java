package vmpi.vprotocol.copy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import vmpi.pml.HostState;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalCopyWriter;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/**
 * Turns a rank's copy into logs that it can start from. It picks a checkpoint, and makes a payload log that ends there. The
 * replay then logs the later messages again.
 *
 * <p>A checkpoint will do if the copy has every message before it that any receiver may still ask for. That is so if it has
 * all that the rank itself still had. If it has only those that were in flight, then all ranks must have completed the
 * round, so that none goes back further.
 */
public final class Adoption {
    private final Disk disk;
    private final int rank;
    private final LogLimits limits;
    private final Ledger ledger;
    private final List<SentPiece> pieces;

    private Adoption(Disk disk, int rank, LogLimits limits) {
        this.disk = disk;
        this.rank = rank;
        this.limits = limits;
        this.ledger = Ledger.open(disk, rank, limits.peers());
        this.pieces = SentPiece.among(disk.list(rank));
    }

    /**
     * If this is interrupted, it must be done anew on another twin of the copy. Damage is left for the rank to find.
     *
     * @param agreed the rank's checkpoint in the last complete round, or 0
     */
    public static void complete(Disk disk, int rank, LogLimits limits, long agreed) {
        try {
            Ledger ledger = Ledger.peek(disk, rank);
            // A copy of format 1 has the whole payload log.
            if (ledger != null && ledger.has(Journal.PAYLOADS) && !Journal.PAYLOADS.exists(disk, rank)) {
                new Adoption(disk, rank, limits).complete(agreed);
            }
        } catch (DamagedLogException | DiskFullException e) {
            disk.delete(rank, Journal.PAYLOADS.tailName());
        }
    }

    private void complete(long agreed) {
        CheckpointStore store = new CheckpointStore(disk, rank, limits);
        Optional<Snapshot> base = store.sequences().stream()
                .map(store::snapshot)
                .filter(saved ->
                        saved.sequence() == agreed || heldFrom(saved.now().payloads()) <= ledger.payloadsTrimmedTo())
                .findFirst();
        long sequence = base.map(Snapshot::sequence).orElse(0L);
        List<HostState.Channel> channels =
                base.map(saved -> saved.host().channels()).orElse(List.of());
        store.deleteIf(other -> other > sequence);
        writePayloads(base.map(saved -> saved.now().payloads()).orElse(0L));
        if (ledger.has(Journal.HELD)) {
            writer(Journal.HELD, limits)
                    .rewind(MessageRecord.endOfSent(Journal.HELD.readRegardless(disk, rank), channels));
        }
        for (int peer = 0; peer < limits.peers(); peer++) {
            ledger.clear(Ledger.Count.SENT, peer);
            ledger.clear(Ledger.Count.READ_FROM_LOG, peer);
            ledger.raise(
                    Ledger.Count.SENT,
                    peer,
                    peer < channels.size() ? channels.get(peer).sent() : 0);
        }
        ledger.setRegenerating(true);
        pieces.forEach(piece -> disk.delete(rank, piece.name()));
        disk.force(rank);
    }

    /** The position from which the pieces reach up to {@code end} with no hole. */
    private long heldFrom(long end) {
        long start = end;
        for (int i = pieces.size() - 1; i >= 0; i--) {
            start = pieces.get(i).to() >= start ? Math.min(start, pieces.get(i).from()) : start;
        }
        return start;
    }

    private void writePayloads(long end) {
        int blockBytes = ledger.payloadBlockBytes();
        JournalWriter journal = writer(Journal.PAYLOADS, blockBytes == 0 ? limits : limits.withBlocksOf(blockBytes));
        JournalCopyWriter copy = new JournalCopyWriter(journal);
        long start = heldFrom(end);
        byte[] bytes = new byte[CopyStep.LONGEST_PIECE];
        for (SentPiece piece : pieces) {
            long stop = piece.from() < start ? 0 : Math.min(end, piece.to());
            try (Blob.Reader blob = disk.open(rank, piece.name())) {
                for (long position = piece.from(); position < stop; position += bytes.length) {
                    int length = (int) Math.min(bytes.length, stop - position);
                    blob.read(position - piece.from(), ByteBuffer.wrap(bytes, 0, length));
                    copy.append(position, bytes, length);
                }
            }
        }
        copy.commit(end, 0, start);
        journal.makeDurable();
    }

    private JournalWriter writer(Journal journal, LogLimits sizes) {
        return journal.write(disk, rank, sizes, new Quota(Long.MAX_VALUE));
    }
}
