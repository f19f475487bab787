/**
 * {@code mpirun}'s side of the control protocol. The {@link vmpi.coordinator.Controller} takes events from the hosts and
 * gives them orders: whom to restart, when to restart the whole job, and how the job ends. Nothing here owns a thread,
 * clock, socket or file, so {@code mpirun}, the offline replay and the simulator all run the same code.
 */
@NullMarked
package vmpi.coordinator;

import org.jspecify.annotations.NullMarked;
