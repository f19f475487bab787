/** Reads the calling thread's frames, and makes the steps that resume them. Depends on the rewriters and the heap. */
@NullMarked
package vmpi.vprotocol.image.stack;

import org.jspecify.annotations.NullMarked;
