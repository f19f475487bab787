package vmpi.vprotocol.remote;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.net.Connection;
import vmpi.net.Network;
import vmpi.timer.AwakeTime;

/**
 * A rank's connection to the daemon that has a certain task, such as keeping its copy. If that fails, it tries until
 * {@code mpirun} has given the task to another, and tells {@code mpirun} if that takes too long.
 */
final class DaemonLine {
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Network network;
    private final Duration patience;
    private @Nullable Connection connection;
    private Supplier<String> duty = () -> "";
    private String server = "";
    private boolean failing;
    private final AwakeTime failingFor;

    DaemonLine(Network network) {
        this.network = network;
        this.patience = network.settings().get(Network.TIMEOUT);
        this.failingFor = new AwakeTime(0, patience.toNanos() + RETRY_NS);
    }

    /** Returns whether the connection is new, and has yet to be told its service. It throws if {@code duty} moves meanwhile. */
    boolean connect(Supplier<String> duty) throws IOException {
        this.duty = duty;
        if (connection != null && server.equals(duty.get())) {
            return false;
        }
        close();
        server = duty.get();
        connection = Connection.open(server, network.secret(), patience, () -> !server.equals(this.duty.get()));
        return true;
    }

    Connection connection() {
        return requireNonNull(connection);
    }

    String server() {
        return server;
    }

    void succeeded() {
        failing = false;
    }

    /** Pauses before the next try. */
    void failed() {
        close();
        long nowNs = System.nanoTime();
        if (!failing || !server.equals(duty.get())) {
            failing = true;
            failingFor.restart(nowNs);
        } else if (failingFor.elapsedNs(nowNs) > 2 * patience.toNanos()) {
            failingFor.restart(nowNs);
            network.unreachable(server);
        }
        LockSupport.parkNanos(RETRY_NS);
    }

    void close() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
