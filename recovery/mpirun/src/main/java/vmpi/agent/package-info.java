/** The entry point that {@code mpirun} gives each rank's JVM as its agent. */
@NullMarked
package vmpi.agent;

import org.jspecify.annotations.NullMarked;
