/** Hints to the JIT compiler. Depends on nothing. */
@NullMarked
package vmpi.jit;

import org.jspecify.annotations.NullMarked;
