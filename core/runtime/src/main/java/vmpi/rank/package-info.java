/** Wires one rank's object graph. Depends on every layer up to the PML; communicators are built on top of it. */
@NullMarked
package vmpi.rank;

import org.jspecify.annotations.NullMarked;
