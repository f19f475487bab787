/** The shapes that a communicator's ranks can be given. They only compute. Depends on handle and error. */
@NullMarked
package vmpi.topo;

import org.jspecify.annotations.NullMarked;
