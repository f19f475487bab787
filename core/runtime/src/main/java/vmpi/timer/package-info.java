/** The source of time, as a component. Depends on {@code mca}. */
@NullMarked
package vmpi.timer;

import org.jspecify.annotations.NullMarked;
