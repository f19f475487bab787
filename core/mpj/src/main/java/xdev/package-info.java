/** In MPJ Express, the interface of devices. It exists so that programs which import it compile. */
@NullMarked
package xdev;

import org.jspecify.annotations.NullMarked;
