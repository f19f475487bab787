/** {@link vmpi.Checkpoint} is public API. The packages below this one are internal, unless they say otherwise. */
@NullMarked
package vmpi;

import org.jspecify.annotations.NullMarked;
