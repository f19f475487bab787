/**
 * Open MPI's Java API. The classes translate their arguments and delegate to the runtime under {@code vmpi}.
 *
 * <p>A <em>buffer</em> is a primitive array, a heap or direct NIO buffer, or null with a count of 0. Its data starts at
 * index 0, whatever its position and limit; {@link mpi.MPI#slice(int[], int)} gives an offset. A collective with one
 * buffer works in place. An error ends the job, unless {@link mpi.MPI#ERRORS_RETURN} is in force: then the call throws
 * {@link mpi.MPIException}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
