package vmpi.vprotocol.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.pml.HostState;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Geometry;

class SkippedMessagesTest {
    private static final int FRAME = 256;
    private static final long LAST_WORD = 42;

    @TempDir
    Path folder;

    private boolean sendersHaveThem = true;
    private FileDisk disk;
    private CheckpointStore store;
    private SkippedMessages skipped;

    @BeforeEach
    void open() {
        ReceivedMessages logs = (ReceivedMessages) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ReceivedMessages.class}, (proxy, copy, arguments) -> {
                    if (!sendersHaveThem) throw new DamagedLogException("it has been trimmed away");
                    ((Checkpointer.Sink) arguments[1]).write(Region.of(payload((Header) arguments[0])));
                    return null;
                });
        disk = new FileDisk(folder);
        store = new CheckpointStore(disk, 0, new LogLimits(Long.MAX_VALUE, new Geometry(FRAME, 4 * FRAME), 2));
        skipped = new SkippedMessages(logs, store);
    }

    @AfterEach
    void close() {
        skipped.dropIf(sequence -> true);
        disk.close();
    }

    @Test
    void payloadsOfEveryLengthPassFromCheckpointToCheckpointAndComeBackInAnyOrder() {
        List<Header> messages = LongStream.range(0, 3 * FRAME)
                .mapToObj(length -> message(length, length))
                .toList();
        save(1, messages);
        sendersHaveThem = false;
        save(2, messages);
        skipped.dropIf(sequence -> sequence == 1);

        new Random(1).ints(2000, 0, messages.size()).forEach(i -> assertFetches(messages.get(i)));
        store.restore(2, in -> assertThat(in.readLong()).isEqualTo(LAST_WORD));
    }

    @Test
    void aShortBufferGetsTheBeginning() {
        Header message = message(1, 5 * FRAME);
        save(1, List.of(message));

        byte[] beginning = new byte[FRAME + 1];
        assertThat(skipped.fetch(message, Region.of(beginning))).isTrue();
        assertThat(beginning).isEqualTo(Arrays.copyOf(payload(message), beginning.length));
    }

    @Test
    void whatItsSenderCannotGiveStaysThereUntilTheNextSave() {
        List<Header> messages = List.of(message(1, 300), message(2, 8), message(3, 8));
        save(1, messages.subList(0, 1));
        sendersHaveThem = false;

        assertThatThrownBy(() -> save(2, messages)).isInstanceOf(SkippedMessages.Unreadable.class);
        skipped.mark(messages);
        assertThat(messages).extracting(message -> message.saved).containsExactly(true, false, false);

        sendersHaveThem = true;
        save(2, messages);
        messages.forEach(this::assertFetches);
    }

    @Test
    void withNoRoomOnlyThoseStayThatTheirSendersMayHaveDropped() {
        List<Header> messages = List.of(message(1, 300), message(2, 8));
        save(1, messages.subList(0, 1));

        assertThat(skipped.leaveToSenders(messages)).isTrue();
        skipped.mark(messages);
        assertThat(messages).extracting(message -> message.saved).containsExactly(true, false);
        assertThat(skipped.leaveToSenders(messages.subList(0, 1))).isFalse();
    }

    @Test
    void theOlderCheckpointStandsInForADamagedOne() throws IOException {
        Header message = message(1, 20 * FRAME);
        save(1, List.of(message));
        save(2, List.of(message));
        Path newest = folder.resolve("rank-0").resolve(CheckpointStore.name(2));
        byte[] bytes = Files.readAllBytes(newest);
        bytes[bytes.length / 2]++;
        Files.write(newest, bytes);

        assertFetches(message);
        skipped.dropIf(sequence -> sequence == 1);
        assertThat(skipped.fetch(message, Region.of(new byte[1]))).isFalse();
    }

    private void assertFetches(Header message) {
        byte[] fetched = new byte[(int) message.length];
        assertThat(skipped.fetch(message, Region.of(fetched))).isTrue();
        assertThat(fetched).isEqualTo(payload(message));
    }

    private void save(long sequence, List<Header> unmatched) {
        skipped.beforeSave();
        skipped.mark(unmatched);
        Snapshot.Point top = new Snapshot.Point(0, 0, 0, 0, 0);
        HostState host = new HostState(List.of(), 0, unmatched);
        Snapshot.Side side = new Snapshot.Side(0, 0, new byte[0]);
        Snapshot snapshot = new Snapshot(
                sequence, true, top, 0, true, top, host, side, new long[0], Snapshot.Files.NONE, 0, 0, 1, List.of());
        store.write(snapshot, out -> {
            skipped.write(host.saved(), out);
            out.writeLong(LAST_WORD);
        });
        skipped.add(snapshot);
    }

    private static byte[] payload(Header message) {
        byte[] bytes = new byte[(int) message.length];
        new Random(message.number).nextBytes(bytes);
        return bytes;
    }

    private static Header message(long number, long length) {
        Header message = new Header();
        message.number = number;
        message.length = length;
        return message;
    }
}
