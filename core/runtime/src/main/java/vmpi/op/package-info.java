/** Reduction operators, applied to packed data. Depends on datatype, memory and error. */
@NullMarked
package vmpi.op;

import org.jspecify.annotations.NullMarked;
