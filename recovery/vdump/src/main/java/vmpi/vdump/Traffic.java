package vmpi.vdump;

import vmpi.pml.Header;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.MessageRecord;

/** Who has sent how much to whom. In a large job each cell stands for several ranks, so that memory is bounded. */
final class Traffic {
    private static final int MOST_CELLS = 256;

    final int ranksPerCell;

    /** By sender, and then by receiver. */
    final long[][] messages;

    /** Only of the messages that have not been trimmed away. */
    final long[][] bytes;

    Traffic(JobView job) {
        ranksPerCell = (job.ranks() - 1) / MOST_CELLS + 1;
        int cells = (job.ranks() - 1) / ranksPerCell + 1;
        messages = new long[cells][cells];
        bytes = new long[cells][cells];
        for (int rank = 0; rank < job.ranks(); rank++) {
            add(job, rank);
        }
    }

    private void add(JobView job, int rank) {
        Ledger ledger = Ledger.peek(job.disk(), rank);
        for (int peer = 0; ledger != null && peer < job.ranks(); peer++) {
            messages[rank / ranksPerCell][peer / ranksPerCell] += ledger.get(Ledger.Count.SENT, peer);
        }
        Header message = new Header();
        job.forEach(rank, Journal.PAYLOADS, entry -> {
            int peer = MessageRecord.decode(entry, message).peer;
            // A running job may have spawned more.
            if (peer < job.ranks()) {
                bytes[rank / ranksPerCell][peer / ranksPerCell] += message.length;
            }
        });
    }
}
