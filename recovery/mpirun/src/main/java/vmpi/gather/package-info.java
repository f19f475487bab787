/** Keeps a job in the folder that {@code --gather} names, as it runs and when it ends. It builds on {@code cluster} and {@code job}. */
@NullMarked
package vmpi.gather;

import org.jspecify.annotations.NullMarked;
