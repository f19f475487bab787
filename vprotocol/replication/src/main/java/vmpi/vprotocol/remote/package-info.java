/** Logs over TCP: each host's server, and the clients that ranks and {@code mpirun} use. */
@NullMarked
package vmpi.vprotocol.remote;

import org.jspecify.annotations.NullMarked;
