/** Process names, and what a rank knows about the others. Depends on nothing. */
@NullMarked
package vmpi.name;

import org.jspecify.annotations.NullMarked;
