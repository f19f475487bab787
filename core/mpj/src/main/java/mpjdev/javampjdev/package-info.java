/** In MPJ Express, the Java form of the layer below the API. It exists so that programs which import it compile. */
@NullMarked
package mpjdev.javampjdev;

import org.jspecify.annotations.NullMarked;
