/**
 * The host PML: matching, message numbers, eager and rendezvous transfer, and flow control. It owns no thread, clock
 * or file. Depends on {@code pml} and {@code btl}.
 */
@NullMarked
package vmpi.pml.host;

import org.jspecify.annotations.NullMarked;
