/** {@code mpirun}: its command line, and the processes, pipes and sockets around the coordinator. */
@NullMarked
package vmpi.launch;

import org.jspecify.annotations.NullMarked;
