/** In MPJ Express, the TCP device. It exists so that programs which import it compile. */
@NullMarked
package xdev.niodev;

import org.jspecify.annotations.NullMarked;
