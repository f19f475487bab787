/**
 * What mpiJava 1.2 needs beyond the runtime: arrays with offsets, types that count elements, and messages of objects.
 * Depends on comm and what that depends on.
 */
@NullMarked
package vmpi.mpj;

import org.jspecify.annotations.NullMarked;
