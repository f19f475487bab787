/** What runs on each host: it starts, watches and ends that host's ranks, as {@code mpirun} orders. It decides nothing. */
@NullMarked
package vmpi.node;

import org.jspecify.annotations.NullMarked;
