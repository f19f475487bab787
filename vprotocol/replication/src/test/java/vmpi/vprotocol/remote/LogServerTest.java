package vmpi.vprotocol.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import vmpi.name.Roster;
import vmpi.net.Connection;
import vmpi.net.PortListener;
import vmpi.net.Secret;
import vmpi.vprotocol.copy.JobDisk;
import vmpi.vprotocol.copy.LogQueries;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.Geometry;
import vmpi.vprotocol.store.Quota;

/** Rank 0 is on the server's host, and rank 1 asks about it. */
class LogServerTest {
    private static final LogLimits LIMITS = new LogLimits(Long.MAX_VALUE, new Geometry(1024, 16 << 10), 2);

    @TempDir
    Path folder;

    private final Secret secret = Secret.draw();
    private final List<Connection> connections = new ArrayList<>();
    private PortListener listener;

    @BeforeEach
    void serve() throws IOException {
        LogServer server = new LogServer(folder, LIMITS);
        listener = new PortListener(
                List.of(InetAddress.getLoopbackAddress()),
                secret,
                connection -> server.serve(connection.in().readByte(), connection));
        makeLogs(7);
    }

    @AfterEach
    void stop() {
        connections.forEach(Connection::close);
        listener.close();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void allAskersShareOneSetOfMappings() throws IOException {
        List<Disk> askers = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            askers.add(asker());
        }
        assertThat(askers).allMatch(asker -> calls(asker) == 7).allMatch(asker -> calls(asker) == 7);
        assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                .filteredOn(line -> line.contains(folder.toString()))
                .hasSize(2);
    }

    @Test
    void aRankThatHasLeftAndComeBackIsReadAfresh() throws IOException {
        Disk asker = asker();
        assertThat(calls(asker)).isEqualTo(7);

        Connection erasing = connect(Service.ERASE);
        erasing.out().writeInt(0);
        erasing.out().flush();
        assertThat(erasing.in().readBoolean()).isTrue();
        makeLogs(9);

        assertThat(calls(asker)).isEqualTo(9);
    }

    private void makeLogs(long calls) {
        try (Disk disk = new FileDisk(folder)) {
            Ledger ledger = Ledger.open(disk, 0, 2);
            Journal.PAYLOADS.write(disk, 0, LIMITS, new Quota(Long.MAX_VALUE));
            ledger.add(Journal.PAYLOADS);
            ledger.setCalls(calls, 0);
        }
    }

    private static long calls(Disk asker) {
        return Ledger.peek(asker, 0).calls();
    }

    private Disk asker() throws IOException {
        Connection connection = connect(Service.READ);
        Roster roster = new Roster(1, 2, new int[2], 0, false);
        roster.placed(new int[] {0, 1});
        LogQueries queries = (peer, question, answer) -> {
            try {
                question.run(connection.out());
                connection.out().flush();
                answer.run(connection.in());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        return new JobDisk(new FileDisk(folder.resolve("elsewhere")), roster, queries, System::nanoTime, 0);
    }

    private Connection connect(int service) throws IOException {
        Connection connection = Connection.open(listener.address(), secret, Duration.ofSeconds(30), () -> false);
        connections.add(connection);
        connection.out().writeByte(service);
        return connection;
    }
}
