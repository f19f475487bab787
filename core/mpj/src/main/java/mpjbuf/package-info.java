/** The buffer that {@code Comm.Pack} fills, as MPJ Express names it. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
