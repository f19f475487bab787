/**
 * Strands, and the clock readings, random numbers and other values that each of them gets. Nothing here touches the
 * JDK's classes, so the simulator runs it.
 */
@NullMarked
package vmpi.vprotocol.capture.strand;

import org.jspecify.annotations.NullMarked;
