/**
 * What images know of the JDK: which of its classes may be copied, the adapters for the others, its global settings, and
 * its threads. A class that is not listed postpones the save. Depends on the heap.
 */
@NullMarked
package vmpi.vprotocol.image.jdk;

import org.jspecify.annotations.NullMarked;
