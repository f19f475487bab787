/** The transport from a rank to itself. Depends on {@code btl}. */
@NullMarked
package vmpi.btl.self;

import org.jspecify.annotations.NullMarked;
