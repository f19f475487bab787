/** The root of all that vmpi keeps in a rank's process. Depends on the communicators and everything below them. */
@NullMarked
package vmpi.process;

import org.jspecify.annotations.NullMarked;
