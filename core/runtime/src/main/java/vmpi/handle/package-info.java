/** What MPI's objects have in common: error handlers, attributes, hints and names. Depends on control and error. */
@NullMarked
package vmpi.handle;

import org.jspecify.annotations.NullMarked;
