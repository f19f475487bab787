/**
 * The point-to-point messaging layer's interfaces: {@link vmpi.pml.Pml} for the layers above, and {@link
 * vmpi.pml.Host} for one that wraps it. Depends on {@code memory}, and on what a wrapping layer is handed.
 */
@NullMarked
package vmpi.pml;

import org.jspecify.annotations.NullMarked;
