package vmpi.node;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import vmpi.coordinator.Event;
import vmpi.coordinator.Order;

/** One host, as {@code mpirun} sees it. One thread calls it. */
public interface HostNode extends AutoCloseable {
    void order(Order order);

    /** The standard input of the process that has just been launched for a peer. Another thread may write to it. */
    OutputStream input(int peer);

    /** Hands over what has happened. Returns whether more is likely to be waiting, and throws once the host is gone. */
    boolean poll(Consumer<Event> events, long nowNs) throws IOException;

    @Override
    void close();
}
