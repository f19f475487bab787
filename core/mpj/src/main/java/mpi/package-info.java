/**
 * The mpiJava 1.2 API, as MPJ Express offers it. A buffer is an array and an offset into it, counts are of items of a
 * {@link mpi.Datatype}, and every error is an unchecked {@link mpi.MPIException}. The classes only translate, and
 * delegate to {@code vmpi}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
