/** In MPJ Express, the layer below the API. It exists so that programs which import it compile. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
