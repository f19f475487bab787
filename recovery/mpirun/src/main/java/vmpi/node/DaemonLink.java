package vmpi.node;

import java.io.IOException;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import vmpi.control.ControlLink;
import vmpi.coordinator.Event;
import vmpi.coordinator.Order;
import vmpi.net.Link;

/**
 * The link between {@code mpirun} and a daemon, which outlives its connection. Each end keeps what it has sent until the
 * other has confirmed it, and sends the rest again on the next connection. Any thread may send.
 */
public final class DaemonLink<I, O> {
    private static final int RECEIPT_EVERY = 32;

    private final Class<I> incoming;
    private final Selector selector;
    private final Queue<Parcel> unconfirmed = new ArrayDeque<>();
    private volatile ControlLink<Parcel, Parcel> connection;
    private long sent;
    private long received;

    public DaemonLink(Link first, Class<I> incoming, Selector selector) throws IOException {
        this.incoming = incoming;
        this.selector = selector;
        this.connection = new ControlLink<>(first, Parcel.class, selector);
    }

    /** Goes on over another connection. */
    public synchronized void moveTo(Link next) throws IOException {
        connection.close();
        connection = new ControlLink<>(next, Parcel.class, selector);
        unconfirmed.forEach(connection::send);
        connection.flush();
    }

    /** Queues an {@link Order} or an {@link Event} for {@link #flush}. */
    public synchronized void send(O message) {
        Parcel parcel = message instanceof Order order
                ? new Parcel.ToDaemon(sent++, order)
                : new Parcel.ToMpirun(sent++, (Event) message);
        unconfirmed.add(parcel);
        connection.send(parcel);
    }

    /** As {@link ControlLink#flush}. */
    public boolean flush() {
        return connection.flush();
    }

    /** As {@link ControlLink#receive}. */
    public @Nullable I receive() throws IOException {
        for (Parcel parcel; (parcel = connection.receive()) != null; ) {
            if (parcel instanceof Parcel.Receipt receipt) {
                confirm(receipt.count());
            } else if (parcel instanceof Parcel.ToDaemon next && next.number() == received) {
                return take(next.order());
            } else if (parcel instanceof Parcel.ToMpirun next && next.number() == received) {
                return take(next.event());
            }
        }
        return null;
    }

    public void close() {
        connection.close();
    }

    private I take(Object message) {
        if (++received % RECEIPT_EVERY == 0) {
            connection.send(new Parcel.Receipt(received));
        }
        return incoming.cast(message);
    }

    private synchronized void confirm(long count) {
        while (sent - unconfirmed.size() < count) {
            unconfirmed.remove();
        }
    }
}
