package vmpi.vprotocol.copy;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.Riders;
import vmpi.vprotocol.log.Run;
import vmpi.vprotocol.log.Testimony;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.RemoteTail;

/**
 * Answers one rank's questions about the logs on a disk. A question is a byte and its values, as {@link DataOutput} writes
 * them. An answer is an error message, or an empty text and then its values.
 */
public final class LogQueryHandler {
    /** A rank, the asking peer, and the number and length of the rank's run as that knows it. What the ledger and the journals hold for that peer, and the run if it has grown. */
    static final int STATE = 0;
    /** A rank, a journal, and two positions. A length, and the first of the bytes between them. */
    static final int BYTES = 1;
    /** A rank and the asking peer. The rank's {@link Testimony}. */
    static final int TESTIMONY = 2;

    /** The journals that peers read. */
    static final List<Journal> SHARED = List.of(Journal.PAYLOADS, Journal.EVENTS, Journal.HELD);

    private final OpenLogs shared;
    private final OpenLogs own;
    private final ByteArrayOutputStream answer = new ByteArrayOutputStream();
    private final DataOutputStream values = new DataOutputStream(answer);

    /** Counts come from the logs that are {@code shared} by all askers. Bytes come from its {@code own}, which remember its place. */
    public LogQueryHandler(OpenLogs shared, OpenLogs own) {
        this.shared = shared;
        this.own = own;
    }

    /** Returns whether the question was for bytes. */
    public boolean answer(DataInput in, DataOutputStream out) throws IOException {
        answer.reset();
        int question = in.readByte();
        try {
            switch (question) {
                case STATE -> state(in.readInt(), in.readInt(), in.readLong(), in.readInt());
                case BYTES -> bytes(in.readInt(), in.readByte(), in.readLong(), in.readLong());
                case TESTIMONY -> testimony(in.readInt(), in.readInt());
                default -> throw new IOException("an unknown question");
            }
            out.writeUTF("");
            answer.writeTo(out);
        } catch (DamagedLogException e) {
            out.writeUTF(String.valueOf(e.getMessage()));
        }
        out.flush();
        return question == BYTES;
    }

    /** The ledger is read first, so the journals hold all that it counts. The run is read last and sent before them, so it covers all that the asker sees. */
    private void state(int rank, int asker, long knownRun, int knownLength) throws IOException {
        synchronized (shared) {
            Disk disk = shared.disk();
            Ledger ledger = Ledger.peek(disk, rank);
            values.writeBoolean(ledger != null);
            if (ledger != null) {
                ledger.describe(asker, values);
                ByteArrayOutputStream tails = new ByteArrayOutputStream();
                describeJournals(ledger, rank, new DataOutputStream(tails));
                Run run = ledger.has(Item.RIDERS) ? Riders.read(disk, rank, rank) : Run.NONE;
                (run.number() == knownRun && run.bytes().length == knownLength ? Run.NONE : run).write(values);
                tails.writeTo(values);
            }
        }
    }

    private void testimony(int rank, int asker) throws IOException {
        synchronized (shared) {
            Testimony.of(shared.disk(), rank, asker).write(values);
        }
    }

    private void describeJournals(Ledger ledger, int rank, DataOutput out) throws IOException {
        for (int journal = 0; journal < SHARED.size(); journal++) {
            boolean exists = ledger.has(SHARED.get(journal));
            out.writeBoolean(exists);
            if (exists) {
                RemoteTail.describe(shared.reader(rank, SHARED.get(journal)), out);
            }
        }
    }

    private void bytes(int rank, int journal, long from, long to) throws IOException {
        own.reader(rank, SHARED.get(journal)).copy(from, to, values);
    }
}
