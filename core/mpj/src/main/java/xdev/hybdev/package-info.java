/** In MPJ Express, the hybrid device. It exists so that programs which import it compile. */
@NullMarked
package xdev.hybdev;

import org.jspecify.annotations.NullMarked;
