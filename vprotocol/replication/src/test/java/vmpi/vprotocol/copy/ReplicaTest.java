package vmpi.vprotocol.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.memory.Region;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.Geometry;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/** Rank 0's payload log and ledger are copied from one folder to another. */
class ReplicaTest {
    private static final int PEERS = 2;
    private static final LogLimits LIMITS = new LogLimits(Long.MAX_VALUE, new Geometry(1024, 16 << 10), PEERS);

    private final Random random = new Random(1);
    private Disk original;
    private Disk copy;
    private JournalWriter payloads;
    private Replica replica;
    private Copier copier;
    private long calls;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        original = new FileDisk(folder.resolve("original"));
        copy = new FileDisk(folder.resolve("copy"));
        Ledger.rebuild(original, 0, PEERS, ledger -> ledger.add(Journal.PAYLOADS));
        payloads = Journal.PAYLOADS.write(original, 0, LIMITS, new Quota(Long.MAX_VALUE));
        connect();
    }

    @AfterEach
    void close() {
        replica.close();
        original.close();
        copy.close();
    }

    @Test
    void eachBatchMakesTheCopyEqualAndOnlyAChangeMakesABatch() throws IOException {
        for (int round = 0; round < 10; round++) {
            send(8);
            replica.apply(in(batch()));
            assertThat(contents(copy)).isEqualTo(contents(original));
            assertThat(copier.cut(PEERS, false)).isFalse();
        }
    }

    @Test
    void aBatchThatBreaksOffDoesNotCountAndIsSentAgain() throws IOException {
        send(8);
        replica.apply(in(batch()));
        List<Long> before = contents(copy);
        send(30);
        for (int tenths = 1; tenths <= 10; tenths++) {
            byte[] batch = batch();
            byte[] part = Arrays.copyOf(batch, batch.length * tenths / 10 - 1);
            assertThatThrownBy(() -> replica.apply(in(part))).isInstanceOf(EOFException.class);
            assertThat(contents(copy)).isEqualTo(before);
            replica.close();
            connect();
        }
        replica.apply(in(batch()));
        assertThat(contents(copy)).isEqualTo(contents(original));
    }

    @Test
    void whatIsTrimmedBeforeItIsCopiedIsSkipped() throws IOException {
        send(8);
        replica.apply(in(batch()));
        send(60);
        long kept = payloads.end();
        send(8);
        payloads.trim(0, kept);

        byte[] batch = batch();
        replica.apply(in(batch));
        assertThat((long) batch.length).isLessThan(kept);
        assertThat(contents(copy)).hasSize(1 + 8).isEqualTo(contents(original));
    }

    private void connect() throws IOException {
        replica = new Replica(copy, 0, LIMITS);
        ByteArrayOutputStream description = new ByteArrayOutputStream();
        replica.describe(new DataOutputStream(description));
        copier = new Copier(original, 0, LIMITS, in(description.toByteArray()));
    }

    private void send(int count) {
        for (int i = 0; i < count; i++) {
            byte[] body = new byte[random.nextInt(1 << random.nextInt(13))];
            random.nextBytes(body);
            payloads.append(new UnsafeBuffer(new byte[MessageRecord.BYTES]), Region.of(body));
        }
        calls += count;
        Ledger.rebuild(original, 0, PEERS, ledger -> ledger.setCalls(calls, 0));
    }

    private byte[] batch() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        assertThat(copier.cut(PEERS, false)).isTrue();
        copier.write(new DataOutputStream(bytes), false);
        return bytes.toByteArray();
    }

    /** The number of calls, and a hash of each entry with its position. */
    private static List<Long> contents(Disk disk) {
        List<Long> contents = new ArrayList<>(List.of(Ledger.peek(disk, 0).calls()));
        JournalReader reader = Journal.PAYLOADS.read(disk, 0).fromArchive();
        for (long position = 0; reader.seek(position); position = reader.next()) {
            byte[] body = new byte[(int) reader.bodyLength()];
            reader.readBody(Region.of(body));
            contents.add((reader.position() << Integer.SIZE) + Arrays.hashCode(body));
        }
        return contents;
    }

    private static DataInputStream in(byte[] bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }
}
