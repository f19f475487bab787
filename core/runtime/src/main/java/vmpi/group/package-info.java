/** Ordered sets of processes. Depends on handle and error. */
@NullMarked
package vmpi.group;

import org.jspecify.annotations.NullMarked;
