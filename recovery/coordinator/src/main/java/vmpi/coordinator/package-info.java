/**
 * What {@code mpirun} decides: whom to restart, when to take the fallback, and how the job ends. It owns no thread,
 * clock, socket or file, so the simulator runs it as it is.
 */
@NullMarked
package vmpi.coordinator;

import org.jspecify.annotations.NullMarked;
