/** In MPJ Express, the Myrinet device. It exists so that programs which import it compile. */
@NullMarked
package xdev.mxdev;

import org.jspecify.annotations.NullMarked;
