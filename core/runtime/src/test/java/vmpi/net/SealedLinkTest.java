package vmpi.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The test stands between the two ends, as a network does. */
class SealedLinkTest {
    private static final byte[] KEY = new byte[32];
    private static final int RECORD_BYTES = 4 + "secret 0".length() + Seal.TAG_BYTES;

    private final List<SocketChannel> channels = new ArrayList<>();

    @AfterEach
    void close() {
        CloseHelper.closeAll(channels);
    }

    @Test
    void whatArrivesUnchangedIsReadAndCannotBeReadOnTheWay() throws IOException {
        byte[] wire = sealed(3);
        assertThat(new String(wire, ISO_8859_1)).doesNotContain("secret");
        assertThat(opened(wire)).isEqualTo("secret 0secret 1secret 2");
    }

    @Test
    void aChangeToAnyByteIsFoundBeforeItsRecordIsUsed() throws IOException {
        byte[] wire = sealed(2);
        for (int i = 0; i < RECORD_BYTES; i++) {
            byte[] changed = wire.clone();
            changed[RECORD_BYTES + i] ^= (byte) (1 << i % Byte.SIZE);
            assertThat(opened(changed)).isEqualTo("secret 0 altered");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"001", "021", "02"})
    void aRecordThatIsRepeatedMovedOrLeftOutIsFound(String order) throws IOException {
        byte[] wire = sealed(3);
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        order.chars().forEach(digit -> changed.write(wire, (digit - '0') * RECORD_BYTES, RECORD_BYTES));
        assertThat(opened(changed.toByteArray())).isEqualTo("secret 0 altered");
    }

    private byte[] sealed(int records) throws IOException {
        List<SocketChannel> ends = pair();
        try (Link link = new SealedLink(ends.get(0), new Seal(KEY), new Seal(KEY))) {
            for (int i = 0; i < records; i++) {
                link.write(ISO_8859_1.encode("secret " + i));
            }
        }
        return Channels.newInputStream(ends.get(1)).readAllBytes();
    }

    private String opened(byte[] wire) throws IOException {
        List<SocketChannel> ends = pair();
        ends.get(0).write(ByteBuffer.wrap(wire));
        ends.get(0).close();
        Link link = new SealedLink(ends.get(1), new Seal(KEY), new Seal(KEY));
        StringBuilder text = new StringBuilder();
        try {
            for (ByteBuffer one = ByteBuffer.allocate(1); link.read(one.clear()) >= 0; ) {
                text.append(ISO_8859_1.decode(one.flip()));
            }
        } catch (AlteredTrafficException e) {
            text.append(" altered");
        }
        return text.toString();
    }

    private List<SocketChannel> pair() throws IOException {
        try (ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            List<SocketChannel> ends = List.of(SocketChannel.open(server.getLocalAddress()), server.accept());
            channels.addAll(ends);
            return ends;
        }
    }
}
