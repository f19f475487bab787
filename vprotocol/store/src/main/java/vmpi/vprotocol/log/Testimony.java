package vmpi.vprotocol.log;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import vmpi.vprotocol.store.Disk;

/**
 * What a rank can tell a peer that has lost its host. It is read as one, since the rank's own copy may know less.
 *
 * @param last the last message that has come from that peer
 * @param seen its {@link Ledger.Count#SEEN} for that peer
 * @param regenerating whether it has lost its host too, so that it may have got more than it knows
 * @param held what it holds of that peer's choices
 * @param own its own choices, on which the rest may depend
 */
public record Testimony(Arrivals.Last last, long seen, boolean regenerating, Run held, Run own) {
    /** That of {@code rank}, which is on this disk. */
    public static Testimony of(Disk disk, int rank, int peer) {
        Ledger ledger = Ledger.peek(disk, rank);
        boolean regenerating = ledger != null && ledger.isRegenerating();
        return new Testimony(
                Arrivals.read(disk, rank, peer),
                ledger == null ? 0 : ledger.get(Ledger.Count.SEEN, peer),
                regenerating,
                Riders.read(disk, rank, peer),
                Riders.read(disk, rank, rank));
    }

    public static Testimony read(DataInput in) throws IOException {
        return new Testimony(
                new Arrivals.Last(in.readLong(), in.readInt()),
                in.readLong(),
                in.readBoolean(),
                Run.read(in),
                Run.read(in));
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(last.count());
        out.writeInt(last.digest());
        out.writeLong(seen);
        out.writeBoolean(regenerating);
        held.write(out);
        own.write(out);
    }
}
