/**
 * Control of the operating system's processes: finding programs, process groups, signals, and cleaning up after
 * {@code mpirun}'s own death. It depends on nothing.
 */
@NullMarked
package vmpi.os;

import org.jspecify.annotations.NullMarked;
