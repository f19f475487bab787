/** In MPJ Express, the native form of the layer below the API. It exists so that programs which import it compile. */
@NullMarked
package mpjdev.natmpjdev;

import org.jspecify.annotations.NullMarked;
