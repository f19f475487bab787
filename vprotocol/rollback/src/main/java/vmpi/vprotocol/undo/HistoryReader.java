package vmpi.vprotocol.undo;

import java.io.DataInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;
import vmpi.memory.Region;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.UndoRecord;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** Works out a rank's {@link RankHistory} from its undo log. */
final class HistoryReader {
    private final Map<Long, BeforeImage> images = new HashMap<>();
    private final RankHistory history = new RankHistory();

    private HistoryReader() {}

    /** Throws {@link DamagedLogException} unless the log is whole. */
    static RankHistory read(Disk disk, int rank, UndoSlots slots) {
        HistoryReader whole = new HistoryReader();
        if (slots.journalEnd() > 0 || Journal.UNDO.exists(disk, rank)) {
            try (JournalReader journal = Journal.UNDO.readRegardless(disk, rank)) {
                if (journal.end() < slots.journalEnd()) {
                    throw new DamagedLogException("rank " + rank + "'s undo log is cut short");
                }
                whole = readEntries(journal);
            } catch (IOException e) {
                throw new DamagedLogException("rank " + rank + "'s undo log has a malformed entry", e);
            }
        }
        for (int slot = 0; slot < UndoSlots.COUNT; slot++) {
            BeforeImage image = whole.images.get(slots.image(slot));
            if (image != null) {
                slots.load(slot, image.tally);
                image.slot = slot;
            }
        }
        whole.history.forget(RankHistory.TOP, slots.lost() + 1);
        return whole.history;
    }

    static byte[] body(JournalReader journal) {
        byte[] body = new byte[Math.toIntExact(journal.bodyLength())];
        journal.readBody(Region.of(body));
        return body;
    }

    /** The old bytes of a piece that is not a hard link. */
    static byte[] bytesOf(BeforeImage.Piece piece, JournalReader journal) {
        if (!journal.seek(piece.position()) || journal.position() != piece.position()) {
            throw new DamagedLogException("an undo log lacks its entry at byte " + piece.position());
        }
        return body(journal);
    }

    private static HistoryReader readEntries(JournalReader journal) throws IOException {
        HistoryReader whole = new HistoryReader();
        HistoryReader current = whole;
        for (long position = 0; journal.seek(position); position = journal.next()) {
            UndoRecord entry = UndoRecord.decode(journal.head());
            switch (entry.kind()) {
                case BEGIN_COPY -> current = new HistoryReader();
                case END_COPY -> whole = current;
                case START -> current = whole;
                default -> {}
            }
            current.apply(entry, journal);
        }
        return whole;
    }

    private void apply(UndoRecord entry, JournalReader journal) throws IOException {
        switch (entry.kind()) {
            case IMAGE -> {
                DataInput body = Encoded.input(body(journal));
                BeforeImage image =
                        new BeforeImage(entry.image(), entry.timeNs(), body.readUTF(), PathState.read(body));
                images.put(image.id, image);
                history.add(entry.interval(), image);
            }
            case BYTES ->
                history.add(
                        image(entry),
                        new BeforeImage.Piece(
                                entry.offset(), journal.bodyLength(), entry.timeNs(), journal.position(), null));
            case KEPT -> {
                KeptLink kept = KeptLink.read(Encoded.input(body(journal)));
                history.add(image(entry), new BeforeImage.Piece(0, kept.size(), entry.timeNs(), 0, kept));
            }
            case TALLY -> image(entry).tally.load(new UnsafeBuffer(body(journal)), 0);
            case RELEASE -> history.release(entry.interval());
            case REWIND -> history.forget(entry.interval(), Long.MAX_VALUE);
            case START, BEGIN_COPY, END_COPY -> {}
        }
    }

    private BeforeImage image(UndoRecord entry) throws IOException {
        BeforeImage image = images.get(entry.image());
        if (image == null) {
            throw new IOException("it names an image that does not exist");
        }
        return image;
    }
}
