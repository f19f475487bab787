/** Connections between the processes of one job, each of which proves the job's secret first. It knows no MPI. */
@NullMarked
package vmpi.net;

import org.jspecify.annotations.NullMarked;
