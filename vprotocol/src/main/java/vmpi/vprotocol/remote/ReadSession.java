package vmpi.vprotocol.remote;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import vmpi.net.Connection;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.TailImage;

/** Answers one rank's questions about the logs on this host. */
final class ReadSession {
    private final FileDisk disk;
    private final Map<List<Integer>, JournalReader> readers = new HashMap<>();
    private final ByteArrayOutputStream answer = new ByteArrayOutputStream();
    private final DataOutputStream answerData = new DataOutputStream(answer);

    ReadSession(Path folder) {
        disk = new FileDisk(folder);
    }

    void serve(Connection connection) throws IOException {
        DataInputStream in = connection.in();
        try (disk) {
            for (int question; (question = in.read()) >= 0; connection.out().flush()) {
                answer.reset();
                try {
                    if (question == Service.STATE) {
                        state(in.readInt(), in.readInt());
                    } else {
                        bytes(in.readInt(), in.readByte(), in.readLong(), in.readLong());
                    }
                    connection.out().writeUTF("");
                    answer.writeTo(connection.out());
                } catch (DamagedLogException e) {
                    connection.out().writeUTF(String.valueOf(e.getMessage()));
                }
            }
        }
    }

    /** The ledger is read first, so the journals hold all that it counts. */
    private void state(int rank, int asker) throws IOException {
        Ledger ledger = Ledger.peek(disk, rank);
        answerData.writeBoolean(ledger != null);
        if (ledger != null) {
            ledger.describe(asker, answerData);
            for (int journal = 0; journal < Service.SHARED.size(); journal++) {
                boolean exists = ledger.has(Service.SHARED.get(journal));
                answerData.writeBoolean(exists);
                if (exists) {
                    TailImage.describe(reader(rank, journal), answerData);
                }
            }
        }
    }

    private void bytes(int rank, int journal, long from, long to) throws IOException {
        reader(rank, journal).copy(from, to, answerData);
    }

    private JournalReader reader(int rank, int journal) {
        return readers.computeIfAbsent(
                List.of(rank, journal), key -> Service.SHARED.get(journal).readRegardless(disk, rank));
    }
}
