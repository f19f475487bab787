package vmpi.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.Test;

class PortListenerTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int IDLERS = 300;

    private final Secret secret = Secret.draw();

    @Test
    void idleCallersAreDroppedAndKeepNobodyOut() throws IOException {
        List<Socket> idlers = new ArrayList<>();
        try (PortListener listener = listen()) {
            for (int i = 0; i < IDLERS; i++) {
                idlers.add(new Socket());
                idlers.get(i).connect(Interfaces.candidates(listener.address()).get(0));
            }
            try (Connection connection = Connection.open(listener.address(), secret, PATIENCE, () -> false)) {
                assertThat(connection.in().readUTF()).isEqualTo("served");
            }
            for (Socket dropped : idlers.subList(0, IDLERS - 32)) {
                assertThat(dropped.getInputStream().readAllBytes()).hasSize(Secret.CHALLENGE_BYTES);
            }
        } finally {
            CloseHelper.closeAll(idlers);
        }
    }

    @Test
    void anotherJobIsNotServed() throws IOException {
        try (PortListener listener = listen()) {
            assertThatThrownBy(() -> Connection.open(listener.address(), Secret.draw(), PATIENCE, () -> false))
                    .isInstanceOf(IOException.class);
        }
    }

    private PortListener listen() throws IOException {
        return new PortListener(List.of(InetAddress.getLoopbackAddress()), secret, connection -> {
            try (connection) {
                connection.out().writeUTF("served");
                connection.out().flush();
            }
        });
    }
}
