package vmpi.vprotocol.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import vmpi.memory.Region;
import vmpi.pml.Header;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Geometry;

class SkippedMessagesTest {
    private static final int ROOM = 512;

    private boolean sendersHaveThem = true;

    private final ReceivedMessages logs = (ReceivedMessages) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {ReceivedMessages.class}, (proxy, fetch, arguments) -> {
                if (!sendersHaveThem) throw new DamagedLogException("it has been trimmed away");
                Region.of(new long[] {((Header) arguments[0]).number}).copyTo(0, (Region) arguments[1], 0, Long.BYTES);
                return null;
            });
    private final SkippedMessages skipped =
            new SkippedMessages(logs, new LogLimits(Long.MAX_VALUE, new Geometry(256, 2 * ROOM), 2));

    @Test
    void whatIsTooLongSynchronousOrUnreadableStaysWithItsSender() {
        List<Header> messages = List.of(message(1, 300), message(2, 300), message(3, 8), message(4, 8));
        messages.get(2).synchronous = true;
        skipped.keep(messages);
        assertThat(messages).extracting(message -> message.saved).containsExactly(true, false, false, true);

        sendersHaveThem = false;
        List<Header> later = List.of(message(5, 8), message(1, 300));
        skipped.keep(later);
        assertThat(later).extracting(message -> message.saved).containsExactly(false, true);
    }

    @Test
    void aCopyOutlastsASaveThatAMatchedProbePostponesAndMakesRoomAfterTheNext() {
        skipped.keep(List.of(message(7, ROOM)));
        skipped.keep(List.of());

        long[] payload = {0};
        assertThat(skipped.fetch(message(7, ROOM), Region.of(payload))).isTrue();
        assertThat(payload).containsExactly(7);

        skipped.dropAllBut(List.of());
        Header next = message(8, ROOM);
        skipped.keep(List.of(next));
        assertThat(next.saved).isTrue();
        assertThat(skipped.fetch(message(7, ROOM), Region.of(payload))).isFalse();
    }

    private static Header message(long number, long length) {
        Header message = new Header();
        message.number = number;
        message.length = length;
        return message;
    }
}
