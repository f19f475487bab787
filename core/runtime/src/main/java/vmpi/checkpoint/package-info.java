/** The program's and the communicators' share of a checkpoint. Where and when it is stored is the protocol's business. */
@NullMarked
package vmpi.checkpoint;

import org.jspecify.annotations.NullMarked;
