/** In MPJ Express, the multicore device. It exists so that programs which import it compile. */
@NullMarked
package xdev.smpdev;

import org.jspecify.annotations.NullMarked;
