/**
 * Collective operations. An algorithm writes a schedule, which a blocking call runs and a non-blocking call starts.
 * Sources are named and reductions have a fixed order, so a blocking call makes no choice. Depends on request, group,
 * op and datatype.
 */
@NullMarked
package vmpi.coll;

import org.jspecify.annotations.NullMarked;
