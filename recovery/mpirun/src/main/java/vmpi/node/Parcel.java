package vmpi.node;

import vmpi.coordinator.Event;
import vmpi.coordinator.Order;

/** What travels on a {@link DaemonLink}. Numbers count from 0 in each direction. */
public sealed interface Parcel {
    record ToDaemon(long number, Order order) implements Parcel {}

    record ToMpirun(long number, Event event) implements Parcel {}

    /** Confirms so many. */
    record Receipt(long count) implements Parcel {}
}
