/** The conversation between a rank and {@code mpirun}. Depends on {@code error}, {@code mca} and {@code name}. */
@NullMarked
package vmpi.control;

import org.jspecify.annotations.NullMarked;
