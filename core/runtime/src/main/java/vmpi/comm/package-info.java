/**
 * Communicators, their point-to-point calls, and {@link vmpi.comm.World}, which holds all that one rank has above the
 * PML. Everything here follows from the outcomes of PML calls alone, so a replay repeats it. The caller holds the rank's
 * gate. Depends on coll, request, topo, group, op, datatype and handle, and on rank for what lies below.
 */
@NullMarked
package vmpi.comm;

import org.jspecify.annotations.NullMarked;
