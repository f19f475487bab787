/** {@code mpirun}: its command line, and the processes, pipes and sockets around the controller. */
@NullMarked
package vmpi.launch;

import org.jspecify.annotations.NullMarked;
